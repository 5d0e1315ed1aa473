#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

#include "base/memory.h"
#include "load/picture/memo.h"
#include "load/picture/scaler.h"

#define WORKER_LIMIT 4U

struct textures {
    struct memo files;  // struct texture_result
    struct memo pixels; // a texture's index
};

struct textures *textures_create(void)
{
    return memory_allocate(1, sizeof(struct textures));
}

void textures_destroy(struct textures *textures)
{
    if (!textures)
        return;
    memo_finish(&textures->files);
    memo_finish(&textures->pixels);
    free(textures);
}

// Rounds up, unless doubling the memory would save only the last eighth of the detail.
static uint32_t power_of_two(uint32_t side)
{
    uint32_t power = 1;
    while (power + power / 8 < side)
        power *= 2;
    return power;
}

static struct show_size size_at_level(struct show_size size, uint32_t level)
{
    return (struct show_size){show_level_side(size.width, level),
                              show_level_side(size.height, level)};
}

struct show_size texture_fit(struct show_size size, uint32_t max_side)
{
    size = (struct show_size){power_of_two(size.width), power_of_two(size.height)};
    while ((size.width | size.height) > 1 && (size.width > max_side || size.height > max_side))
        size = size_at_level(size, 1);
    return size;
}

static bool picture_is_translucent(const struct picture *picture)
{
    size_t size = (size_t)picture->width * picture->height * 4;
    for (size_t i = 3; i < size; i += 4)
        if (picture->pixels[i] < 255)
            return true;
    return false;
}

// Appends every smaller level to the picture's pixels, and returns the size of them all.
static size_t picture_add_levels(struct picture *picture, uint32_t levels, bool srgb)
{
    struct show_size size = {picture->width, picture->height};
    size_t total = 0;
    for (uint32_t level = 0; level < levels; level++)
        total += (size_t)size_at_level(size, level).width * size_at_level(size, level).height * 4;
    picture->pixels = memory_resize(picture->pixels, total, 1);

    struct picture larger = *picture;
    for (uint32_t level = 1; level < levels; level++) {
        struct show_size half = size_at_level(size, level);
        struct picture smaller = {half.width, half.height,
                                  larger.pixels + (size_t)larger.width * larger.height * 4};
        scaling_run(&(struct scaling){PICTURE_WHOLE, smaller, srgb}, &larger);
        larger = smaller;
    }
    return total;
}

// A file on its way to being a texture. Only job_decode may run beside other jobs.
struct job {
    struct texture_file file;
    struct show_size stored, fit;
    struct hash key;
    struct picture picture;
    uint32_t levels;
    size_t total;
};

static bool job_init(struct job *job, const struct load *load, struct texture_file file,
                     struct error *error)
{
    *job = (struct job){.file = file};
    if (!picture_measure(file.data, file.size, &job->stored, error))
        return false;
    job->fit = texture_fit(job->stored, MIN(file.max_side, load->target.max_texture));
    job->levels = 32 - (uint32_t)__builtin_clz(job->fit.width | job->fit.height);
    uint32_t recipe[] = {job->fit.width, job->fit.height, file.srgb};
    job->key = memo_key(file.data, file.size, recipe, sizeof recipe);
    return true;
}

static bool job_decode(struct job *job, struct error *error)
{
    const struct texture_file *file = &job->file;
    if (!picture_decode(file->data, file->size, job->fit, file->srgb, &job->picture, error))
        return false;
    job->total = picture_add_levels(&job->picture, job->levels, file->srgb);
    return true;
}

static struct texture_result job_store(struct job *job, struct load *load)
{
    struct show_texture texture = {job->fit.width, job->fit.height, job->levels,
                                   show_add_bytes(load->writer, job->picture.pixels, job->total)};
    struct texture_result result = {show_add_texture(load->writer, &texture),
                                    picture_is_translucent(&job->picture)};
    picture_finish(&job->picture);
    memo_add(&load->textures->files, job->key, &result, sizeof result);
    return result;
}

bool texture_add_file(struct load *load, const void *data, size_t size, uint32_t max_side,
                      bool srgb, struct texture_result *result, struct error *error)
{
    struct job job;
    if (!job_init(&job, load, (struct texture_file){data, size, max_side, srgb}, error))
        return false;
    if (memo_find(&load->textures->files, job.key, result, sizeof *result))
        return true;
    if (!job_decode(&job, error))
        return false;
    *result = job_store(&job, load);
    return true;
}

// Jobs are stored in their order, so that the same sources always make the same show.
struct queue {
    struct load *load;
    ARRAY(struct job) jobs;
    size_t taken, stored;
    pthread_mutex_t lock;
    pthread_cond_t progress;
};

static void *queue_work(void *argument)
{
    struct queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->taken < queue->jobs.count) {
        size_t index = queue->taken++;
        pthread_mutex_unlock(&queue->lock);
        struct error ignored;
        bool decoded = job_decode(&queue->jobs.items[index], &ignored);
        pthread_mutex_lock(&queue->lock);
        while (queue->stored < index)
            pthread_cond_wait(&queue->progress, &queue->lock);
        if (decoded)
            job_store(&queue->jobs.items[index], queue->load);
        queue->stored++;
        pthread_cond_broadcast(&queue->progress);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

// A decoder may hold its whole source, so large files on a small machine go one at a time.
static size_t queue_count_workers(const struct queue *queue)
{
    uint64_t largest = 1;
    for (size_t i = 0; i < queue->jobs.count; i++) {
        struct show_size size = queue->jobs.items[i].stored;
        largest = MAX(largest, (uint64_t)size.width * size.height * 4);
    }
    uint64_t room = ((uint64_t)queue->load->target.memory_mebibytes << 20) / largest;
    size_t workers = MIN(MIN(queue->jobs.count, WORKER_LIMIT), (size_t)get_nprocs());
    return (size_t)MIN(workers, room);
}

void texture_prepare_files(struct load *load, const struct texture_file *files, size_t count)
{
    struct queue queue = {
        .load = load, .lock = PTHREAD_MUTEX_INITIALIZER, .progress = PTHREAD_COND_INITIALIZER};
    struct memo queued = {0};
    for (size_t i = 0; i < count; i++) {
        struct job job;
        struct error ignored;
        struct texture_result known = {0};
        if (!job_init(&job, load, files[i], &ignored) ||
            memo_find(&load->textures->files, job.key, &known, sizeof known) ||
            memo_find(&queued, job.key, &known, sizeof known))
            continue;
        memo_add(&queued, job.key, &known, sizeof known);
        *array_add(&queue.jobs) = job;
    }
    memo_finish(&queued);

    pthread_t helpers[WORKER_LIMIT];
    size_t workers = queue_count_workers(&queue), started = 0;
    while (started + 1 < workers && !pthread_create(&helpers[started], NULL, queue_work, &queue))
        started++;
    queue_work(&queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(queue.jobs.items);
}

uint32_t texture_add_pixels(struct load *load, struct show_size size, const uint8_t *pixels)
{
    size_t total = (size_t)size.width * size.height * 4;
    struct hash key = memo_key(pixels, total, &size, sizeof size);
    uint32_t index;
    if (memo_find(&load->textures->pixels, key, &index, sizeof index))
        return index;
    struct show_texture texture = {size.width, size.height, 1,
                                   show_add_bytes(load->writer, pixels, total)};
    index = show_add_texture(load->writer, &texture);
    memo_add(&load->textures->pixels, key, &index, sizeof index);
    return index;
}
