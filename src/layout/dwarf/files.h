/* Finds the DWARF sections of a binary, wherever they are kept, and makes them plain bytes:
 * inflated, and relocated if they come from an object file.
 */
#ifndef TENURE_LAYOUT_DWARF_FILES_H
#define TENURE_LAYOUT_DWARF_FILES_H

#include <elfutils/libdwfl.h>
#include <gelf.h>
#include <tenure/annotations.h>

#include "layout/model.h"

typedef struct {
    const uint8_t *start, *end;
} Span;

typedef enum {
    SECTION_INFO,
    SECTION_TYPES,
    SECTION_ABBREV,
    SECTION_STR,
    SECTION_STR_OFFSETS,
    SECTION_LINE,
    SECTION_LINE_STR,
    SECTION_CU_INDEX,
    SECTION_TU_INDEX,
    SECTION_KINDS,
} SectionKind;

/* Object files keep each type unit in a section of its own, so these two kinds can repeat. */
typedef struct {
    Span bytes;
    SectionKind kind;
} UnitSection;

typedef struct DebugFile DebugFile;
struct DebugFile {
    char *path;
    Span sections[SECTION_KINDS];
    GArray *unit_sections;
    uint16_t machine;
    bool is_big_endian;
    bool is_split;         /* a .dwo or .dwp */
    DebugFile *supplement; /* where dwz moved what several binaries share */
    GPtrArray *storage;    /* the GBytes that the spans point into */
};

/* Opens a program, library, object file, archive, .dwo or .dwp, and appends a DebugFile for each
 * part that has debug information. Fails if there is none. The catalog is told of the others. */
bool debug_files_open(const char *path, GPtrArray *files, Catalog *catalog, GError **error);
void debug_file_free(gpointer pointer);

/* An ELF file in memory. */
typedef struct {
    GBytes *bytes;
    Elf *elf;
    GElf_Ehdr header;
} Image;

/* Fails, with the cause, on a file that is foreign or cut off. */
bool image_open(const char *path, Image *image, GError **error);
void image_clear(Image *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Image, image_clear)

/* The name of a section, never NULL. */
const char *image_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);

/* The file that holds the image's DWARF: itself, or the one that its build-id or debuglink names.
 * Release the path with g_free. */
char *tn_own image_debug_path(const Image *image, const char *path, GError **error);

/* Hands the image to libdwfl, which relocates an object file. `module` is NULL if that fails.
 * End the session with dwfl_end. */
Dwfl *image_session(const Image *image, const char *path, Dwfl_Module **module);

#endif
