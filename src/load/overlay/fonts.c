#include "load/overlay/fonts.h"

#include <endian.h>
#include <errno.h>
#include <pango/pangofc-fontmap.h>
#include <pango/pangoft2.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"

#define DEFAULT_FAMILIES "Noto Sans,Noto Sans Arabic,Noto Sans Hebrew,sans-serif"

enum {
    FONT_FILE_LIMIT = 100
};

struct fonts {
    FcConfig *config;
    PangoFontMap *map;
    PangoContext *context;
    ARRAY(int) files; // fontconfig and FreeType want a path, so each is a file in memory
};

// Captions are drawn in one colour, which leaves colour and bitmap fonts blank or jagged.
static bool font_is_drawable(const FcPattern *font)
{
    FcBool color = FcFalse, outline = FcTrue;
    FcPatternGetBool(font, FC_COLOR, 0, &color);
    FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
    return outline && !color;
}

// Returns how many fonts are left.
static int set_keep_drawable(FcFontSet *set)
{
    int kept = 0;
    for (int i = 0; set && i < set->nfont; i++) {
        if (font_is_drawable(set->fonts[i]))
            set->fonts[kept++] = set->fonts[i];
        else
            FcPatternDestroy(set->fonts[i]);
    }
    if (set)
        set->nfont = kept;
    return kept;
}

// For LeakSanitizer, which cannot follow the offsets that fontconfig keeps in place of pointers.
// Other builds drop these two unused functions.
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

// fontconfig complains on standard error of every cache that it cannot write, and the loader can
// write none. Those lines would be taken for the config's errors.
static FcConfig *config_load_quietly(void)
{
    int saved = dup(STDERR_FILENO), sink = memfd_create("fontconfig", MFD_CLOEXEC);
    if (saved >= 0 && sink >= 0)
        dup2(sink, STDERR_FILENO);
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (!config)
        memory_fail();
    FcConfigSetCurrent(config);
    if (saved >= 0)
        dup2(saved, STDERR_FILENO);
    file_close(&saved);
    file_close(&sink);
    return config;
}

// The same pixels whatever the machine's desktop settings. A turned screen has no subpixel order.
static void choose_rendering(FcPattern *pattern, gpointer unused)
{
    (void)unused;
    static const char *const properties[] = {FC_ANTIALIAS, FC_HINTING, FC_HINT_STYLE, FC_RGBA,
                                             FC_EMBEDDED_BITMAP};
    for (size_t i = 0; i < LENGTH(properties); i++)
        FcPatternDel(pattern, properties[i]);
    FcPatternAddBool(pattern, FC_ANTIALIAS, FcTrue);
    FcPatternAddBool(pattern, FC_HINTING, FcTrue);
    FcPatternAddInteger(pattern, FC_HINT_STYLE, FC_HINT_SLIGHT);
    FcPatternAddInteger(pattern, FC_RGBA, FC_RGBA_NONE);
    FcPatternAddBool(pattern, FC_EMBEDDED_BITMAP, FcFalse);
}

struct fonts *fonts_create(struct error *error)
{
    struct fonts *fonts = memory_allocate(1, sizeof *fonts);
    fonts->config = config_load_quietly();
    if (set_keep_drawable(FcConfigGetFonts(fonts->config, FcSetSystem)) == 0) {
        error_set(error, "no font is installed; install the package fonts-noto-core");
        fonts_destroy(fonts);
        return NULL;
    }
    fonts->map = pango_ft2_font_map_new();
    pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(fonts->map), fonts->config);
    pango_fc_font_map_set_default_substitute(PANGO_FC_FONT_MAP(fonts->map), choose_rendering, NULL,
                                             NULL);
    fonts->context = pango_font_map_create_context(fonts->map);
    pango_context_set_language(fonts->context, pango_language_from_string("en"));
    return fonts;
}

void fonts_destroy(struct fonts *fonts)
{
    if (!fonts)
        return;
    g_clear_object(&fonts->context);
    g_clear_object(&fonts->map);
    FcConfigDestroy(fonts->config);
    for (size_t i = 0; i < fonts->files.count; i++)
        close(fonts->files.items[i]);
    free(fonts->files.items);
    free(fonts);
}

PangoContext *fonts_context(const struct fonts *fonts)
{
    return fonts->context;
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && g_ascii_strcasecmp(word, *words) != 0)
        words++;
    return *words;
}

bool font_is_file(const char *name)
{
    static const char *const endings[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2", NULL};
    const char *dot = strrchr(name, '.');
    return strpbrk(name, "/\\") || (dot && is_among(dot, endings));
}

static bool fonts_have(const struct fonts *fonts, const char *family)
{
    static const char *const generic[] = {"sans", "sans-serif", "serif", "mono", "monospace", NULL};
    if (is_among(family, generic))
        return true;
    FcPattern *pattern = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family, NULL);
    FcObjectSet *properties = FcObjectSetBuild(FC_FAMILY, NULL);
    FcFontSet *set = FcFontList(fonts->config, pattern, properties);
    if (!set)
        memory_fail();
    bool found = set->nfont > 0;
    FcFontSetDestroy(set);
    FcObjectSetDestroy(properties);
    FcPatternDestroy(pattern);
    return found;
}

// Whether any family of a list such as "Futura, sans" is there.
static bool fonts_have_any(const struct fonts *fonts, const char *families)
{
    g_auto(GStrv) names = g_strsplit(families, ",", -1);
    for (char **name = names; *name; name++)
        if (fonts_have(fonts, g_strstrip(*name)))
            return true;
    return false;
}

static PangoFontDescription *with_families(PangoFontDescription *font, const char *first)
{
    g_autofree char *families = g_strconcat(first ?: "", first ? "," : "", DEFAULT_FAMILIES, NULL);
    pango_font_description_set_family(font, families);
    return font;
}

PangoFontDescription *fonts_find(const struct fonts *fonts, const char *name, bool *found)
{
    // The whole name goes first, because the end of "Times New Roman" reads as a style.
    *found = !name || fonts_have_any(fonts, name);
    if (*found)
        return with_families(pango_font_description_new(), name);
    PangoFontDescription *font = pango_font_description_from_string(name);
    const char *family = pango_font_description_get_family(font);
    *found = (!family || fonts_have_any(fonts, family)) && !pango_font_description_get_size(font);
    return with_families(font, *found ? family : NULL);
}

static uint32_t read_big_endian(const uint8_t *bytes)
{
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return be32toh(number);
}

// FreeType passes over the tables that a cut-off file lacks, and draws what is left.
static bool font_check(const uint8_t *data, size_t size, struct error *error)
{
    size_t start = size >= 16 && memcmp(data, "ttcf", 4) == 0 ? read_big_endian(data + 12) : 0;
    if (size < 12 || start > size - 12 ||
        (read_big_endian(data + start) != 0x10000 && memcmp(data + start, "OTTO", 4) != 0 &&
         memcmp(data + start, "true", 4) != 0))
        return error_set(error, "it is not a TrueType or OpenType font; use a .ttf or .otf file");
    size_t count = read_big_endian(data + start + 4) >> 16;
    bool whole = count * 16 <= size - start - 12;
    for (size_t i = 0; whole && i < count; i++) {
        const uint8_t *table = data + start + 12 + 16 * i;
        whole = (uint64_t)read_big_endian(table + 8) + read_big_endian(table + 12) <= size;
    }
    return whole || error_set(error, "the file is cut off; copy it again");
}

static bool fonts_install(struct fonts *fonts, const void *data, size_t size, const char *family,
                          struct error *error)
{
    if (fonts->files.count == FONT_FILE_LIMIT)
        return error_set(error, "a config may use %d font files at most", FONT_FILE_LIMIT);
    int fd = memfd_create("font", MFD_CLOEXEC);
    if (fd >= 0)
        *array_add(&fonts->files) = fd;
    if (fd < 0 || !file_write_all(fd, data, size))
        return error_set_errno(error, errno, "cannot make room for the font");

    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    FcFontSet *set = FcConfigGetFonts(fonts->config, FcSetApplication);
    int before = set ? set->nfont : 0;
    FcConfigAppFontAddFile(fonts->config, (const FcChar8 *)path);
    set = FcConfigGetFonts(fonts->config, FcSetApplication);
    if (!set || set_keep_drawable(set) == before)
        return error_set(error, "the font is damaged, or is a colour or bitmap font; use another");
    for (int i = before; i < set->nfont; i++) {
        FcPatternDel(set->fonts[i], FC_FAMILY);
        FcPatternAddString(set->fonts[i], FC_FAMILY, (const FcChar8 *)family);
    }
    pango_fc_font_map_config_changed(PANGO_FC_FONT_MAP(fonts->map));
    return true;
}

PangoFontDescription *fonts_add_file(struct fonts *fonts, const void *data, size_t size,
                                     struct error *error)
{
    // Named by its content, it cannot be mistaken for an installed font or another of its family.
    char family[HASH_TEXT_SIZE];
    hash_format(hash_bytes(data, size), family);
    if (!fonts_have(fonts, family) &&
        !(font_check(data, size, error) && fonts_install(fonts, data, size, family, error)))
        return NULL;
    return with_families(pango_font_description_new(), family);
}
