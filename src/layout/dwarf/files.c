/* Opens ELF files and archives, follows links to separate debug files, and loads sections. */
#include "layout/dwarf/files.h"

#include <ar.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "base/error.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define THIN_ARCHIVE_MAGIC "!<thin>\n"

enum { COMPRESSION_ZSTD = 2, GNU_COMPRESSION_HEADER = 12 };

static const char *const section_names[SECTION_KINDS] = {
    "info", "types", "abbrev", "str", "str_offsets", "line", "line_str", "cu_index", "tu_index",
};

static bool starts_with(GBytes *bytes, const char *magic) {
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    return size >= strlen(magic) && !memcmp(data, magic, strlen(magic));
}

/* libelf may write to the image, so the mapping is a private one. */
static GBytes *map_file(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) mapping = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        error_set(error, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    mapping = g_mapped_file_new_from_fd(fileno(stream), true, &cause);
    fclose(stream);
    if (!mapping) {
        error_set(error, "cannot read %s: %s", path, cause->message);
        return NULL;
    }
    return g_mapped_file_get_bytes(mapping);
}

static const char *describe_foreign(GBytes *bytes) {
    if (!g_bytes_get_size(bytes))
        return "is empty";
    if (starts_with(bytes, "BC\xc0\xde"))
        return "is LLVM bitcode; link it first, or compile it without -flto";
    if (starts_with(bytes, "MZ"))
        return "is a Windows binary; only ELF is read, but its C sources can be, with --target";
    if (starts_with(bytes, "\xcf\xfa\xed\xfe") || starts_with(bytes, "\xca\xfe\xba\xbe"))
        return "is a macOS binary; only ELF is read, but its C sources can be, with --target";
    if (starts_with(bytes, ARMAG) || starts_with(bytes, THIN_ARCHIVE_MAGIC))
        return "is an archive; name a linked program or one object file";
    if (starts_with(bytes, ELFMAG))
        return "is cut off or damaged: its ELF header cannot be read";
    return "is not an ELF binary, an archive, C (.c, .h), Rust (.rs) or JSON (.json); for C++, "
           "compile with -g and name the result";
}

static bool is_complete(const Image *image) {
    uint64_t size = g_bytes_get_size(image->bytes);
    const GElf_Ehdr *header = &image->header;
    if (header->e_shoff > size ||
        (uint64_t)header->e_shnum * header->e_shentsize > size - header->e_shoff)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        GElf_Shdr place;
        if (!gelf_getshdr(section, &place) ||
            (place.sh_type != SHT_NOBITS &&
             (place.sh_offset > size || place.sh_size > size - place.sh_offset)))
            return false;
    }
    return true;
}

static bool image_from_bytes(GBytes *bytes, const char *path, Image *image, GError **error) {
    size_t size;
    char *data = (char *)g_bytes_get_data(bytes, &size);
    elf_version(EV_CURRENT);
    *image = (Image){.bytes = g_bytes_ref(bytes)};
    if (starts_with(bytes, ELFMAG))
        image->elf = elf_memory(data, size);
    if (!image->elf || !gelf_getehdr(image->elf, &image->header))
        return error_set(error, "%s %s", path, describe_foreign(bytes));
    return is_complete(image) ||
           error_set(error, "%s is cut off: it ends at byte %zu, before its last section does",
                     path, size);
}

bool image_open(const char *path, Image *image, GError **error) {
    g_autoptr(GBytes) bytes = map_file(path, error);
    return bytes && image_from_bytes(bytes, path, image, error);
}

void image_clear(Image *image) {
    elf_end(image->elf);
    g_clear_pointer(&image->bytes, g_bytes_unref);
    image->elf = NULL;
}

const char *image_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header) {
    size_t names;
    const char *name = NULL;
    *header = (GElf_Shdr){0};
    if (gelf_getshdr(section, header) && !elf_getshdrstrndx(elf, &names))
        name = elf_strptr(elf, names, header->sh_name);
    return name ? name : "";
}

/* Returns SECTION_KINDS for a section that is of no use here. */
static SectionKind kind_of_section(const char *name, const GElf_Shdr *header) {
    static const char *const prefixes[] = {".debug_", ".zdebug_", ".gnu.debuglto_.debug_"};
    for (size_t i = 0; header->sh_type != SHT_NOBITS && i < G_N_ELEMENTS(prefixes); i++) {
        if (!g_str_has_prefix(name, prefixes[i]))
            continue;
        const char *stem = name + strlen(prefixes[i]);
        size_t length = strcspn(stem, ".");
        for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
            if (strlen(section_names[kind]) == length && !memcmp(stem, section_names[kind], length))
                return kind;
    }
    return SECTION_KINDS;
}

/* The name of the image's section of entries, preferring a split one, or NULL if it has none. */
static const char *entries_section(Elf *elf) {
    const char *found = NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = image_section_name(elf, section, &header);
        if (kind_of_section(name, &header) == SECTION_INFO &&
            (!found || g_str_has_suffix(name, ".dwo")))
            found = name;
    }
    return found;
}

static Elf_Data *section_named(Elf *elf, const char *wanted) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!strcmp(image_section_name(elf, section, &header), wanted))
            return elf_rawdata(section, NULL);
    }
    return NULL;
}

static char *build_id_path(const uint8_t *id, ssize_t length) {
    GString *path = g_string_new(DEBUG_ROOT "/.build-id/");
    for (ssize_t i = 0; i < length; i++)
        g_string_append_printf(path, i == 1 ? "/%02x" : "%02x", id[i]);
    return g_string_free(g_string_append(path, ".debug"), false);
}

/* A debug file from another build would give wrong layouts with no sign of it. */
static bool belongs_to(const char *candidate, const void *id, ssize_t id_length, uint32_t crc) {
    g_auto(Image) image = {0};
    if (!image_open(candidate, &image, NULL) || !entries_section(image.elf))
        return false;
    const void *own_id;
    if (id_length > 0)
        return dwelf_elf_gnu_build_id(image.elf, &own_id) == id_length &&
               !memcmp(id, own_id, id_length);
    return crc ==
           libdeflate_crc32(0, g_bytes_get_data(image.bytes, NULL), g_bytes_get_size(image.bytes));
}

static char *real_folder_of(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    return g_path_get_dirname(real ? real : path);
}

char *image_debug_path(const Image *image, const char *path, GError **error) {
    if (entries_section(image->elf))
        return g_strdup(path);
    const void *id = NULL;
    ssize_t id_length = dwelf_elf_gnu_build_id(image->elf, &id);
    GElf_Word crc = 0;
    const char *link = dwelf_elf_gnu_debuglink(image->elf, &crc);
    g_autofree char *folder = real_folder_of(path);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    if (id_length > 0)
        g_ptr_array_add(candidates, build_id_path(id, id_length));
    if (link) {
        g_ptr_array_add(candidates, g_build_filename(folder, link, NULL));
        g_ptr_array_add(candidates, g_build_filename(folder, ".debug", link, NULL));
        g_ptr_array_add(candidates, g_build_filename(DEBUG_ROOT, folder, link, NULL));
    }
    for (guint i = 0; i < candidates->len; i++)
        if (belongs_to(candidates->pdata[i], id, id_length, crc))
            return g_strdup(candidates->pdata[i]);
    if (link)
        error_set(error,
                  "%s has no debug information: it was moved to %s, which is missing or from "
                  "another build; put that beside it, install the -dbg or -dbgsym package, or "
                  "compile with -g",
                  path, link);
    else
        error_set(error,
                  "%s has no debug information; compile it with -g (Cargo: debug = true) and do "
                  "not strip it, or install its -dbg or -dbgsym package",
                  path);
    return NULL;
}

static GBytes *inflate(const uint8_t *data, size_t size, size_t plain_size, unsigned method) {
    uint8_t *plain = g_try_malloc(MAX(plain_size, 1));
    bool done = false;
    if (plain && method == ELFCOMPRESS_ZLIB) {
        struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
        done = state && libdeflate_zlib_decompress(state, data, size, plain, plain_size, NULL) ==
                            LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(state);
    } else if (plain && method == COMPRESSION_ZSTD) {
        done = ZSTD_decompress(plain, plain_size, data, size) == plain_size;
    }
    if (done)
        return g_bytes_new_take(plain, plain_size);
    g_free(plain);
    return NULL;
}

/* `owner` holds the memory of `elf`; without one, the bytes are copied. */
static GBytes *section_bytes(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, GBytes *owner) {
    Elf_Data *data = owner ? elf_rawdata(section, NULL) : elf_getdata(section, NULL);
    if (!data)
        return NULL;
    const uint8_t *start = data->d_buf;
    GElf_Chdr compression;
    if (header->sh_flags & SHF_COMPRESSED) {
        size_t skip = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
        if (!gelf_getchdr(section, &compression) || data->d_size < skip)
            return NULL;
        return inflate(start + skip, data->d_size - skip, compression.ch_size, compression.ch_type);
    }
    if (data->d_size > GNU_COMPRESSION_HEADER && !memcmp(start, "ZLIB\0", 5)) {
        uint64_t plain_size;
        memcpy(&plain_size, start + 4, sizeof plain_size);
        return inflate(start + GNU_COMPRESSION_HEADER, data->d_size - GNU_COMPRESSION_HEADER,
                       GUINT64_FROM_BE(plain_size), ELFCOMPRESS_ZLIB);
    }
    return owner ? g_bytes_new_from_bytes(owner, header->sh_offset, header->sh_size)
                 : g_bytes_new(start, data->d_size);
}

static bool load_sections(DebugFile *file, Elf *elf, GBytes *owner, GError **error) {
    const char *entries = entries_section(elf);
    file->is_split = entries && g_str_has_suffix(entries, ".dwo");
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = image_section_name(elf, section, &header);
        SectionKind kind = kind_of_section(name, &header);
        /* A fat LTO object has two sets of sections, and -gsplit-dwarf=single likewise. */
        if (kind == SECTION_KINDS || !header.sh_size ||
            (entries && (name[1] == 'g') != (entries[1] == 'g')) ||
            (kind < SECTION_CU_INDEX && g_str_has_suffix(name, ".dwo") != file->is_split))
            continue;
        GBytes *bytes = section_bytes(elf, section, &header, owner);
        if (!bytes)
            return error_set(error,
                             "%s: section %s is damaged, or compressed in an unknown way; "
                             "rebuild with -gz=zlib or -gz=none",
                             file->path, name);
        g_ptr_array_add(file->storage, bytes);
        size_t size;
        const uint8_t *start = g_bytes_get_data(bytes, &size);
        if (!size)
            continue;
        if ((kind == SECTION_STR || kind == SECTION_LINE_STR) && start[size - 1])
            return error_set(error, "%s: section %s is cut off", file->path, name);
        UnitSection loaded = {{start, start + size}, kind};
        file->sections[kind] = loaded.bytes;
        if (kind == SECTION_INFO || kind == SECTION_TYPES)
            g_array_append_val(file->unit_sections, loaded);
    }
    return true;
}

static int find_no_debug_file(Dwfl_Module *module G_GNUC_UNUSED, void **data G_GNUC_UNUSED,
                              const char *name G_GNUC_UNUSED, Dwarf_Addr base G_GNUC_UNUSED,
                              const char *file G_GNUC_UNUSED, const char *link G_GNUC_UNUSED,
                              GElf_Word crc G_GNUC_UNUSED, char **found G_GNUC_UNUSED) {
    return -1;
}

Dwfl *image_session(const Image *image, const char *path, Dwfl_Module **module) {
    static const Dwfl_Callbacks callbacks = {
        .find_debuginfo = find_no_debug_file,
        .section_address = dwfl_offline_section_address,
    };
    /* libdwfl reads only from descriptors, and a member of an archive has none. */
    size_t size;
    const void *data = g_bytes_get_data(image->bytes, &size);
    int descriptor = image->header.e_type == ET_REL ? memfd_create("object", MFD_CLOEXEC) : -1;
    Dwfl *session = dwfl_begin(&callbacks);
    *module = NULL;
    if (descriptor < 0 || write(descriptor, data, size) == (ssize_t)size)
        *module = dwfl_report_offline(session, path, path, descriptor);
    if (!*module && descriptor >= 0)
        close(descriptor);
    dwfl_report_end(session, NULL, NULL);
    return session;
}

static bool holds_offset(const DebugFile *file, GBytes *section, uint64_t at, uint32_t offset) {
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(section, &size);
    uint32_t wanted = file->is_big_endian ? GUINT32_TO_BE(offset) : GUINT32_TO_LE(offset);
    /* The low half of a 64-bit offset may be the second. */
    for (uint64_t start = at; start <= at + 4 && at < size && start + 4 <= size; start += 4)
        if (memcmp(bytes + start, &wanted, sizeof wanted) == 0)
            return true;
    return false;
}

/* libdwfl passes over the relocations of a machine that it does not know, and every name would then
 * be the first string. So those that lead to strings are checked. */
static bool is_relocated(const DebugFile *file, Elf *original, Elf *relocated) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(original, section));) {
        GElf_Shdr header, target, home;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
            continue;
        Elf_Scn *patched = elf_getscn(relocated, header.sh_info);
        if (kind_of_section(image_section_name(relocated, patched, &target), &target) ==
            SECTION_KINDS)
            continue;
        g_autoptr(GBytes) bytes = section_bytes(relocated, patched, &target, NULL);
        Elf_Data *entries = elf_getdata(section, NULL),
                 *symbols = elf_getdata(elf_getscn(original, header.sh_link), NULL);
        GElf_Rela entry;
        GElf_Sym symbol;
        for (int i = 0; bytes && gelf_getrela(entries, i, &entry); i++) {
            if (!gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol))
                return false;
            const char *name =
                image_section_name(original, elf_getscn(original, symbol.st_shndx), &home);
            if (kind_of_section(name, &home) == SECTION_STR &&
                !holds_offset(file, bytes, entry.r_offset, symbol.st_value + entry.r_addend))
                return false;
        }
    }
    return true;
}

static bool load_relocated(DebugFile *file, const Image *image, GError **error) {
    Dwfl_Module *module;
    Dwfl *session = image_session(image, file->path, &module);
    Dwarf_Addr bias;
    Dwarf *dwarf = module ? dwfl_module_getdwarf(module, &bias) : NULL;
    const char *obstacle = !dwarf ? dwfl_errmsg(-1)
                           : is_relocated(file, image->elf, dwarf_getelf(dwarf))
                               ? NULL
                               : "libdw does not know its machine";
    bool loaded = obstacle ? error_set(error,
                                       "%s: its debug sections cannot be relocated (%s); link it "
                                       "first, or compile it with -gz=none",
                                       file->path, obstacle)
                           : load_sections(file, dwarf_getelf(dwarf), NULL, error);
    dwfl_end(session);
    return loaded;
}

static DebugFile *load_file(const Image *image, const char *path, GError **error) {
    DebugFile *file = g_new(DebugFile, 1);
    *file = (DebugFile){
        .path = g_strdup(path),
        .unit_sections = g_array_new(false, false, sizeof(UnitSection)),
        .machine = image->header.e_machine,
        .is_big_endian = image->header.e_ident[EI_DATA] == ELFDATA2MSB,
        .storage = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    const char *entries = entries_section(image->elf);
    bool needs_relocation = image->header.e_type == ET_REL && entries &&
                            !g_str_has_suffix(entries, ".dwo") &&
                            section_named(image->elf, ".symtab");
    if (needs_relocation ? load_relocated(file, image, error)
                         : load_sections(file, image->elf, image->bytes, error))
        return file;
    debug_file_free(file);
    return NULL;
}

void debug_file_free(gpointer pointer) {
    DebugFile *file = pointer;
    if (file->supplement)
        debug_file_free(file->supplement);
    g_free(file->path);
    g_array_unref(file->unit_sections);
    g_ptr_array_unref(file->storage);
    g_free(file);
}

static bool load_supplement(DebugFile *file, const Image *image, GError **error) {
    enum { DEBUG_SUP_HEADER = 3 };
    Elf_Data *gnu = section_named(image->elf, ".gnu_debugaltlink");
    Elf_Data *link = gnu ? gnu : section_named(image->elf, ".debug_sup");
    size_t skip = gnu ? 0 : DEBUG_SUP_HEADER;
    if (!link || !link->d_buf || link->d_size <= skip)
        return true;
    const char *name = (const char *)link->d_buf + skip;
    const char *end = memchr(name, 0, link->d_size - skip);
    if (!end || end == name)
        return true;
    const uint8_t *id = (const uint8_t *)end + 1;
    ssize_t id_length = gnu ? (ssize_t)link->d_size - (end + 1 - name) : 0;
    g_autofree char *folder = real_folder_of(file->path);
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (gnu && !belongs_to(path, id, id_length, 0)) {
        g_autofree char *by_id = build_id_path(id, id_length);
        g_auto(Image) named = {0};
        const void *own_id;
        if (g_file_test(by_id, G_FILE_TEST_EXISTS)) {
            g_free(path);
            path = g_steal_pointer(&by_id);
        } else if (image_open(path, &named, NULL) &&
                   (dwelf_elf_gnu_build_id(named.elf, &own_id) != id_length ||
                    memcmp(id, own_id, id_length) != 0)) {
            return error_set(error, "%s is from another build than %s; run dwz again", path,
                             file->path);
        }
    }
    g_auto(Image) supplement = {0};
    if (!image_open(path, &supplement, NULL))
        return error_set(error,
                         "%s keeps part of its debug information in %s (made by dwz), which "
                         "cannot be read; restore it, or install the -dbgsym package",
                         file->path, path);
    file->supplement = load_file(&supplement, path, error);
    return file->supplement;
}

static bool add_file(const Image *image, const char *path, GPtrArray *files, GError **error) {
    DebugFile *file = load_file(image, path, error);
    if (file)
        g_ptr_array_add(files, file);
    return file && load_supplement(file, image, error);
}

typedef struct {
    GPtrArray *files;
    GPtrArray *bare; /* the names of the members that have no debug information */
    Catalog *catalog;
} Members;

static bool is_foreign_code(GBytes *bytes) {
    static const char *const magics[] = {
        "BC\xc0\xde",      "\xde\xc0\x17\x0b", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe",
        "\x64\x86",        "\x64\xaa",         "\x4c\x01",         ARMAG,
        THIN_ARCHIVE_MAGIC};
    for (size_t i = 0; i < G_N_ELEMENTS(magics); i++)
        if (starts_with(bytes, magics[i]))
            return true;
    return false;
}

/* Members with no debug information are common (assembly, Rust's metadata), and are no fault. */
static bool add_member(GBytes *bytes, const char *path, const char *name, Members *members,
                       GError **error) {
    g_auto(Image) image = {0};
    if (is_foreign_code(bytes)) {
        catalog_skip_input(members->catalog, path,
                           catalog_format(members->catalog, "it %s", describe_foreign(bytes)),
                           true);
        return true;
    }
    if (starts_with(bytes, ELFMAG) && !image_from_bytes(bytes, path, &image, error))
        return false;
    if (image.elf && entries_section(image.elf))
        return add_file(&image, path, members->files, error);
    g_ptr_array_add(members->bare, g_strdup(name));
    return true;
}

static void tell_bare_members(const Members *members, const char *path) {
    enum { MOST_NAMED = 10 };
    guint count = members->bare->len;
    g_autoptr(GString) reason = g_string_new("there is no debug information in ");
    for (guint i = 0; i < MIN(count, MOST_NAMED); i++)
        g_string_append_printf(reason, "%s%s", i ? ", " : "", (char *)members->bare->pdata[i]);
    if (count > MOST_NAMED)
        g_string_append_printf(reason, " and %u more", count - MOST_NAMED);
    if (count)
        catalog_skip_input(members->catalog, catalog_format(members->catalog, "part of %s", path),
                           reason->str, false);
}

static char *member_name(const struct ar_hdr *header, const char *long_names) {
    g_autofree char *name = g_strndup(header->ar_name, sizeof header->ar_name);
    if (name[0] != '/')
        return g_strndup(name, strcspn(name, "/"));
    uint64_t offset = g_ascii_strtoull(name + 1, NULL, 10);
    if (!g_ascii_isdigit(name[1]) || !long_names || offset >= strlen(long_names))
        return NULL;
    return g_strndup(long_names + offset, MAX(1, strcspn(long_names + offset, "\n")) - 1);
}

/* libelf does not read thin archives, whose members are files of their own. */
static bool add_archive(GBytes *archive, const char *path, GPtrArray *files, Catalog *catalog,
                        GError **error) {
    g_autoptr(GPtrArray) bare = g_ptr_array_new_with_free_func(g_free);
    Members members = {files, bare, catalog};
    size_t size;
    const char *data = g_bytes_get_data(archive, &size);
    g_autofree char *folder = real_folder_of(path);
    g_autofree char *long_names = NULL;
    guint before = files->len;
    for (size_t at = SARMAG; at < size;) {
        const struct ar_hdr *header = (const struct ar_hdr *)(data + at);
        if ((at += sizeof *header) > size)
            return error_set(error, "%s is cut off", path);
        g_autofree char *digits = g_strndup(header->ar_size, sizeof header->ar_size);
        g_autofree char *name = member_name(header, long_names);
        bool is_outside = name && starts_with(archive, THIN_ARCHIVE_MAGIC);
        uint64_t length = is_outside ? 0 : g_ascii_strtoull(digits, NULL, 10);
        if (length > size - at)
            return error_set(error, "%s is cut off", path);
        /* BSD's archives put a name before its member, and call their index __.SYMDEF. */
        uint64_t name_length = g_str_has_prefix(name ?: "", "#1")
                                   ? MIN(length, g_ascii_strtoull(header->ar_name + 3, NULL, 10))
                                   : 0;
        if (name_length) {
            g_free(name);
            name = g_strndup(data + at, name_length);
        }
        if (name && !g_str_has_prefix(name, "__.SYMDEF")) {
            g_autofree char *member = is_outside ? g_canonicalize_filename(name, folder)
                                                 : g_strdup_printf("%s(%s)", path, name);
            g_autoptr(GBytes) bytes =
                is_outside ? map_file(member, error)
                           : g_bytes_new(data + at + name_length, length - name_length);
            if (!bytes || !add_member(bytes, member, name, &members, error))
                return false;
        } else if (!long_names && !memcmp(header->ar_name, "//", 2)) {
            long_names = g_strndup(data + at, length);
        }
        at += length + length % 2;
    }
    tell_bare_members(&members, path);
    return files->len > before ||
           error_set(error, "no member of %s has debug information; compile them with -g", path);
}

bool debug_files_open(const char *path, GPtrArray *files, Catalog *catalog, GError **error) {
    g_autoptr(GBytes) bytes = map_file(path, error);
    if (!bytes)
        return false;
    if (starts_with(bytes, ARMAG) || starts_with(bytes, THIN_ARCHIVE_MAGIC))
        return add_archive(bytes, path, files, catalog, error);
    g_auto(Image) image = {0};
    if (!image_from_bytes(bytes, path, &image, error))
        return false;
    g_autofree char *debug_path = image_debug_path(&image, path, error);
    if (!debug_path)
        return false;
    if (strcmp(debug_path, path) != 0) {
        image_clear(&image);
        if (!image_open(debug_path, &image, error))
            return false;
    }
    return add_file(&image, debug_path, files, error);
}
