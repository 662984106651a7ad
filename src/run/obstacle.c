#include "run/obstacle.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <link.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_INTERPRETERS = 5, SHEBANG_BYTES = 256 };

extern const ElfW(Ehdr) __ehdr_start;

static const char *privilege_obstacle(const char *path) {
    struct stat file;
    struct statvfs mount;
    if (stat(path, &file) || (statvfs(path, &mount) == 0 && mount.f_flag & ST_NOSUID))
        return NULL;
    if (file.st_mode & S_ISUID && file.st_uid != getuid())
        return "is setuid, so the loader ignores preloaded libraries";
    if (file.st_mode & S_ISGID && file.st_mode & S_IXGRP && file.st_gid != getgid())
        return "is setgid, so the loader ignores preloaded libraries";
    if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)
        return "has file capabilities, so the loader ignores preloaded libraries";
    return NULL;
}

static const char *loader_obstacle(Elf *elf) {
    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(elf, index, &segment); index++) {
        if (segment.p_type != PT_INTERP)
            continue;
        Elf_Data *name = elf_getdata_rawchunk(elf, segment.p_offset, segment.p_filesz, ELF_T_BYTE);
        return name && g_strstr_len(name->d_buf, name->d_size, "ld-musl")
                   ? "is linked against musl, and the preloaded heap needs glibc"
                   : NULL;
    }
    return "is statically linked, so its malloc cannot be replaced";
}

static const char *name_obstacle(const char *name, bool defined) {
    if (g_str_equal(name, "__asan_init") || g_str_equal(name, "__tsan_init") ||
        g_str_equal(name, "__msan_init") || g_str_equal(name, "__lsan_init"))
        return "is built with a sanitizer, which needs its own malloc";
    if (defined && g_str_equal(name, "malloc"))
        return "defines its own malloc, which a preloaded one cannot replace";
    return NULL;
}

static const char *symbols_obstacle(Elf *elf) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int index = 0; gelf_getsym(symbols, index, &symbol); index++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            const char *obstacle = name ? name_obstacle(name, symbol.st_shndx != SHN_UNDEF) : NULL;
            if (obstacle)
                return obstacle;
        }
    }
    return NULL;
}

static const char *binary_obstacle(int file) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    const char *obstacle = NULL;
    if (gelf_getehdr(elf, &header) && (header.e_type == ET_EXEC || header.e_type == ET_DYN)) {
        if (header.e_machine != __ehdr_start.e_machine || gelf_getclass(elf) != ELFCLASS64)
            obstacle = "is built for another kind of processor than the preloaded heap";
        else if (!(obstacle = loader_obstacle(elf)))
            obstacle = symbols_obstacle(elf);
    }
    elf_end(elf);
    return obstacle;
}

static char *interpreter_of(int file) {
    char line[SHEBANG_BYTES + 1] = "";
    if (pread(file, line, SHEBANG_BYTES, 0) < 2 || !g_str_has_prefix(line, "#!"))
        return NULL;
    const char *name = g_strchug(line + 2);
    return g_strndup(name, strcspn(name, " \t\n"));
}

char *run_obstacle(const char *path) {
    g_autofree char *program = g_strdup(path);
    for (int depth = 0; depth < MOST_INTERPRETERS; depth++) {
        int file = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        char *interpreter = interpreter_of(file);
        const char *obstacle = NULL;
        if (!interpreter && !(obstacle = privilege_obstacle(program)))
            obstacle = binary_obstacle(file);
        if (file >= 0)
            close(file);
        if (obstacle)
            return g_strdup_printf("%s`%s` %s", depth ? "its interpreter " : "", program, obstacle);
        if (!interpreter)
            break;
        g_free(program);
        program = interpreter;
    }
    return NULL;
}
