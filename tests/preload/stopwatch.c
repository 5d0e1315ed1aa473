// Measures any KMS program in the same way, and ends it after STOPWATCH_FRAMES frames. Each commit
// logs "SECONDS CPU_SECONDS PEAK_KIB", counted from the start of the program, with its helpers'.
// Then come three readings of the monotonic clock: at that start, and before and after Mesa's.
#include <EGL/egl.h>
#include <gbm.h>
#include <sys/resource.h>
#include <time.h>
#include <xf86drmMode.h>

#include "wrap.h"

static double start, mesa_start, mesa_end;

static double clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

__attribute__((constructor)) static void stopwatch_start(void)
{
    // The dynamic linker has already been at work.
    start = clock_read(CLOCK_MONOTONIC) - clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

static void frame_end(void)
{
    static long frames;
    struct rusage self;
    struct rusage helpers;
    struct timeval helper_time;
    getrusage(RUSAGE_SELF, &self);
    getrusage(RUSAGE_CHILDREN, &helpers);
    helper_time = (struct timeval){helpers.ru_utime.tv_sec + helpers.ru_stime.tv_sec,
                                   helpers.ru_utime.tv_usec + helpers.ru_stime.tv_usec};
    note("%f %f %ld %f %f %f", clock_read(CLOCK_MONOTONIC) - start,
         clock_read(CLOCK_PROCESS_CPUTIME_ID) + (double)helper_time.tv_sec +
             (double)helper_time.tv_usec / 1e6,
         self.ru_maxrss + helpers.ru_maxrss, start, mesa_start, mesa_end);
    const char *limit = getenv("STOPWATCH_FRAMES");
    if (limit && ++frames >= strtol(limit, NULL, 10))
        _exit(0);
}

static int commit_end(int result)
{
    if (result == 0)
        frame_end();
    return result;
}

static void mesa_begin(void)
{
    if (mesa_start == 0)
        mesa_start = clock_read(CLOCK_MONOTONIC);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
const char *eglQueryString(EGLDisplay display, EGLint name)
{
    mesa_begin();
    return REAL(eglQueryString)(display, name);
}

struct gbm_device *gbm_create_device(int fd)
{
    mesa_begin();
    return REAL(gbm_create_device)(fd);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint *attributes)
{
    EGLContext context = REAL(eglCreateContext)(display, config, shared, attributes);
    mesa_end = clock_read(CLOCK_MONOTONIC);
    return context;
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t x, uint32_t y,
                   uint32_t *connectors, int count, drmModeModeInfoPtr mode)
{
    return commit_end(REAL(drmModeSetCrtc)(fd, crtc, framebuffer, x, y, connectors, count, mode));
}

int drmModePageFlip(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t flags, void *data)
{
    return commit_end(REAL(drmModePageFlip)(fd, crtc, framebuffer, flags, data));
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr request, uint32_t flags, void *data)
{
    int result = REAL(drmModeAtomicCommit)(fd, request, flags, data);
    return flags & DRM_MODE_ATOMIC_TEST_ONLY ? result : commit_end(result);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
