#include "load/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"

enum {
    NICENESS = 10,
    MEMORY_MOST_MEBIBYTES = sizeof(void *) > 4 ? 8192 : 2048,
};

// AddressSanitizer reserves terabytes, and stops threads with ptrace to look for leaks.
#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED true
#elif defined(__has_feature)
#define SANITIZED __has_feature(address_sanitizer)
#else
#define SANITIZED false
#endif

// Names that an architecture lacks are passed over.
static const char *const allowed_calls[] = {
    // clang-format off
    // Reading files, and writing to descriptors that are already open
    "read", "readv", "pread64", "write", "writev", "pwrite64", "lseek", "_llseek", "close", "dup",
    "stat", "stat64", "lstat", "lstat64", "fstat", "fstat64", "newfstatat", "fstatat64", "statx",
    "statfs", "statfs64", "fstatfs", "fstatfs64", "access", "faccessat", "faccessat2", "readlink",
    "readlinkat", "getdents", "getdents64", "getcwd", "fadvise64", "fadvise64_64",
    "arm_fadvise64_64",
    // Font files are handed to FreeType in memory, and fontconfig is kept off standard error
    "memfd_create", "dup2", "dup3",
    // Memory
    "brk", "mmap", "mmap2", "munmap", "mremap", "mprotect", "madvise",
    // Threads and time
    "futex", "futex_time64", "set_robust_list", "rseq", "sched_yield", "sched_getaffinity",
    "sched_getattr", "clock_gettime", "clock_gettime64", "clock_getres", "clock_getres_time64",
    "gettimeofday", "time", "nanosleep", "clock_nanosleep", "clock_nanosleep_time64", "alarm",
    "setitimer",
    // The process itself
    "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigreturn", "sigaltstack", "restart_syscall",
    "getpid", "gettid", "getuid", "getuid32", "geteuid", "geteuid32", "getgid", "getgid32",
    "getegid", "getegid32", "getrlimit", "ugetrlimit", "getrusage", "getrandom", "sysinfo", "uname",
    "exit", "exit_group",
    // clang-format on
};

static const char *const sanitizer_calls[] = {"clone", "ptrace",  "prctl",
                                              "wait4", "getppid", "pipe2"};

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): its calls only load an atomic, and write
static void on_alarm(int signal)
{
    static const char message[] =
        "its scene took over the limit of 300 seconds to load; use smaller models and pictures\n";
    _Static_assert(SANDBOX_SCENE_SECONDS == 300, "the message names the limit");
    (void)signal;
    const char *subject = log_subject();
    for (const char *at = subject; *at; at++)
        file_write_all(STDERR_FILENO, (unsigned char)*at < ' ' || *at == 0x7f ? "?" : at, 1);
    file_write_all(STDERR_FILENO, ": ", *subject ? 2 : 0);
    file_write_all(STDERR_FILENO, message, sizeof message - 1);
    _exit(1);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

void sandbox_renew_time(void)
{
    alarm(SANDBOX_SCENE_SECONDS);
}

// Two thirds of the machine leaves room for the daemon and the scene on screen.
static void limit_memory(void)
{
    struct sysinfo system;
    struct rlimit limit;
    if (sysinfo(&system) < 0 || getrlimit(RLIMIT_DATA, &limit) < 0)
        return;
    rlim_t mebibytes = ((rlim_t)system.totalram * system.mem_unit >> 20) * 2 / 3;
    limit.rlim_cur = MIN(limit.rlim_cur, MIN(mebibytes, MEMORY_MOST_MEBIBYTES) << 20);
    limit.rlim_max = limit.rlim_cur;
    setrlimit(RLIMIT_DATA, &limit);
}

// If the machine runs out of memory all the same, this is the process to end.
static void step_back(void)
{
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0)
        file_write_all(fd, "1000", 4);
    file_close(&fd);
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), NICENESS));
}

struct rule {
    const char *call;
    unsigned argument;
    uint64_t mask, value; // allowed where argument & mask == value
};

static bool filter_add(scmp_filter_ctx filter, uint32_t action, struct rule rule)
{
    int call = seccomp_syscall_resolve_name(rule.call);
    struct scmp_arg_cmp test = {rule.argument, SCMP_CMP_MASKED_EQ, rule.mask, rule.value};
    return call < 0 || seccomp_rule_add_array(filter, action, call, rule.mask != 0, &test) == 0;
}

static bool filter_fill(scmp_filter_ctx filter)
{
    const uint64_t writing = O_ACCMODE | O_CREAT | O_TRUNC;
    const struct rule rules[] = {
        {"open", 1, writing, O_RDONLY},
        {"openat", 2, writing, O_RDONLY},
        {"clone", 0, CLONE_THREAD, CLONE_THREAD},
        {"tgkill", 0, UINT32_MAX, (uint64_t)getpid()},
        {"prlimit64", 2, UINT64_MAX, 0},
        {"prctl", 0, UINT32_MAX, PR_SET_NAME},
        {"ioctl", 1, UINT32_MAX, TCGETS},
        // F_DUPFD, F_GETFD, F_SETFD and F_GETFL are 0 to 3.
        {"fcntl", 1, UINT32_MAX - 3, 0},
        {"fcntl64", 1, UINT32_MAX - 3, 0},
        {"fcntl", 1, UINT32_MAX, F_DUPFD_CLOEXEC},
        {"fcntl64", 1, UINT32_MAX, F_DUPFD_CLOEXEC},
    };
    // The flags of clone3 cannot be inspected; this makes the C library use clone.
    bool good = filter_add(filter, SCMP_ACT_ERRNO(ENOSYS), (struct rule){.call = "clone3"});
    for (size_t i = 0; i < LENGTH(allowed_calls); i++)
        good &= filter_add(filter, SCMP_ACT_ALLOW, (struct rule){.call = allowed_calls[i]});
    for (size_t i = 0; i < LENGTH(rules); i++)
        good &= filter_add(filter, SCMP_ACT_ALLOW, rules[i]);
    for (size_t i = 0; SANITIZED && i < LENGTH(sanitizer_calls); i++)
        good &= filter_add(filter, SCMP_ACT_ALLOW, (struct rule){.call = sanitizer_calls[i]});
    return good;
}

static bool filter_install(struct error *error)
{
    // Level 1 loads through prctl. Older systemd counts seccomp(2) out of @system-service.
    seccomp_api_set(1);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int result = -ENOMEM;
    if (filter && filter_fill(filter) && seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1) == 0)
        result = seccomp_load(filter);
    seccomp_release(filter);
    if (result == -EINVAL && prctl(PR_GET_SECCOMP) < 0) {
        log_debug("this kernel or emulator has no seccomp, so system calls are not filtered");
        return true;
    }
    return result == 0 || error_set_errno(error, -result, "cannot confine the loader");
}

bool sandbox_enter(int last_fd, struct error *error)
{
    step_back();
    closefrom(last_fd + 1);
    if (!SANITIZED)
        limit_memory();
    signal(SIGALRM, on_alarm);
    sandbox_renew_time();
    return filter_install(error);
}
