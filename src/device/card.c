#include "device/card.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "device/notice.h"

#define SAMPLE "usr/share/vitrine-sample/vitrine.ini"

enum {
    // Files up to this size are told apart by their bytes, and larger ones by size and time.
    SMALL_FILE = 64 << 10,
    ENTRY_LIMIT = 100000,
};

// Paths from the top of the card. Those without advice are litter.
static const struct stray {
    const char *pattern, *advice;
} strays[] = {
    {"?(*/)@(.*|Thumbs.db|desktop.ini|__MACOSX)", NULL},
    {"vitrine/vitrine?(.ini).@(txt|rtf)", "save it as plain text, named vitrine.ini"},
    {"vitrine/vitrine.ini.ini", "name it vitrine.ini"},
    {"device?(.ini).@(txt|rtf)", "save it as plain text, named device.ini"},
    {"device.ini.ini", "name it device.ini"},
    {"@(authorized_keys.@(txt|rtf|pub)|authorised_keys*|id_*([!/]).pub)",
     "name it authorized_keys, with no ending"},
    {"vitrine/@(device.ini|authorized_keys)*", "move it to the top of the card"},
    {"@(vitrine.ini*|*([!/]).@(glb|gltf|obj|stl|ply))", "move it into the folder vitrine"},
};

static const struct stray *find_stray(const char *path)
{
    for (size_t i = 0; i < LENGTH(strays); i++)
        if (fnmatch(strays[i].pattern, path, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
            return &strays[i];
    return NULL;
}

// A text's words, run together, which no editor changes by merely saving. NULL if unreadable.
static char *read_words(const char *path)
{
    struct error error;
    size_t size, length = 0;
    char *text = file_read(path, SMALL_FILE, &size, &error);
    if (!text)
        return NULL;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++)
        if (!isspace((unsigned char)text[i]))
            text[length++] = text[i];
    text[length] = '\0';
    return text;
}

static bool is_unedited_sample(const char *path)
{
    if (strcasecmp(path, CARD_CONTENT "/vitrine.ini") != 0)
        return false;
    char *words = read_words(path), *sample = read_words(SAMPLE);
    bool same = words && sample && strcmp(words, sample) == 0;
    free(words);
    free(sample);
    return same;
}

static void hash_entry(struct hasher *hasher, const FTSENT *entry)
{
    hasher_add(hasher, entry->fts_path, entry->fts_pathlen + 1u);
    if (entry->fts_info != FTS_F)
        return;
    // Saving a small file again is an edit too: it brings the card's content back.
    int64_t facts[] = {entry->fts_statp->st_size, entry->fts_statp->st_mtime};
    hasher_add(hasher, facts, sizeof facts);
    struct error error;
    size_t size;
    char *data = file_read(entry->fts_path, SMALL_FILE, &size, &error);
    if (data)
        hasher_add(hasher, data, size);
    free(data);
}

struct walk {
    FTS *tree;
    struct card *card;
    struct hasher *content, *whole;
};

static bool visit(struct walk *walk, FTSENT *entry, struct error *error)
{
    if (entry->fts_level == 0 || entry->fts_info == FTS_DP)
        return true;
    const char *path = entry->fts_path + sizeof CARD_FOLDER;
    const struct stray *stray = find_stray(path);
    bool in_content = entry->fts_level > 1 || strcasecmp(entry->fts_path, CARD_CONTENT) == 0;
    if (stray || !in_content)
        fts_set(walk->tree, entry, FTS_SKIP);
    if (stray && !stray->advice)
        return true;
    if (entry->fts_info == FTS_F)
        hash_entry(walk->whole, entry);
    if (stray)
        notice_add("%s on the card is ignored: %s", path, stray->advice);
    if (stray || !in_content)
        return true;

    if (entry->fts_info != FTS_F && entry->fts_info != FTS_D)
        return error_set_errno(error, entry->fts_errno, "cannot read %s on the card", path);
    if (entry->fts_level == 1 || is_unedited_sample(entry->fts_path))
        return true;
    if (walk->card->entries.count == ENTRY_LIMIT)
        return error_set(error, "the card has more than %d files", ENTRY_LIMIT);
    hash_entry(walk->content, entry);
    *array_add(&walk->card->entries) = (struct card_entry){
        memory_format("%s", entry->fts_path + sizeof CARD_CONTENT), *entry->fts_statp};
    return true;
}

static int compare_names(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

bool card_init(struct card *card, struct error *error)
{
    *card = (struct card){0};
    char *top[] = {CARD_FOLDER, NULL};
    struct walk walk = {fts_open(top, FTS_PHYSICAL | FTS_NOCHDIR, compare_names), card,
                        hasher_create(), hasher_create()};
    if (!walk.tree || !walk.content || !walk.whole)
        memory_fail();

    bool fine = true;
    for (FTSENT *entry; fine && (entry = fts_read(walk.tree));)
        fine = visit(&walk, entry, error);
    card->content = hasher_result(walk.content);
    card->whole = hasher_result(walk.whole);

    hasher_destroy(walk.content);
    hasher_destroy(walk.whole);
    fts_close(walk.tree);
    return fine;
}

void card_finish(struct card *card)
{
    for (size_t i = 0; i < card->entries.count; i++)
        free(card->entries.items[i].name);
    free(card->entries.items);
}
