#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void (*volatile interruption_hook)(void);
static pthread_mutex_t hold_lock = PTHREAD_MUTEX_INITIALIZER;

bool is_folder(const char *path) {
    FileStatus status;
    return inspect_file(path, &status) && status.is_folder;
}

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <windows.h>

#define WIDE(path) widen(path, (wchar_t[PATH_CAPACITY]){0})

static UINT earlier_code_page;

// What is not UTF-8, or is too long, becomes an empty path, which no call accepts.
static const wchar_t *widen(const char *path, wchar_t *wide) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CAPACITY) ? wide
                                                                                             : L"";
}

static bool fail_as_windows_did(void) {
    DWORD code = GetLastError();
    errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND     ? ENOENT
            : code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ? EACCES
            : code == ERROR_DISK_FULL                                        ? ENOSPC
            : code == ERROR_FILENAME_EXCED_RANGE                             ? ENAMETOOLONG
                                                                             : EINVAL;
    return false;
}

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(earlier_code_page);
}

static BOOL WINAPI handle_interruption(DWORD event) {
    (void)event;
    hold_interruptions(); // this has a thread of its own, and the process ends after it
    if (interruption_hook) {
        interruption_hook();
    }
    SetConsoleOutputCP(earlier_code_page);
    return FALSE;
}

const char **start_process(int *argc, const char **argv) {
    _setmode(_fileno(stdout), _O_BINARY);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(handle_interruption, TRUE);
    DWORD mode;
    HANDLE messages = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(messages, &mode)) {
        SetConsoleMode(messages, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }

    wchar_t **arguments = CommandLineToArgvW(GetCommandLineW(), argc);
    argv = arguments ? calloc((size_t)*argc + 1, sizeof *argv) : NULL;
    for (int i = 0; argv && i < *argc; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, NULL, 0, NULL, NULL);
        char *text = malloc((size_t)size);
        if (!text) {
            return NULL;
        }
        WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, text, size, NULL, NULL);
        argv[i] = text;
    }
    LocalFree(arguments);
    return argv;
}

void on_interruption(void (*clean_up)(void)) {
    interruption_hook = clean_up;
}

void hold_interruptions(void) {
    pthread_mutex_lock(&hold_lock);
}

void allow_interruptions(void) {
    pthread_mutex_unlock(&hold_lock);
}

double cpu_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

int count_cores(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

bool is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

static HANDLE open_to_ask(const char *path) {
    return CreateFileW(WIDE(path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool inspect_file(const char *path, FileStatus *status) {
    HANDLE handle = open_to_ask(path);
    if (handle == INVALID_HANDLE_VALUE) {
        return fail_as_windows_did();
    }
    BY_HANDLE_FILE_INFORMATION found;
    *status = (FileStatus){0};
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &found)) {
        bool folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        *status =
            (FileStatus){!folder, folder, (int64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow};
    }
    CloseHandle(handle);
    return true;
}

bool is_readable(const char *path) {
    return _waccess(WIDE(path), R_OK) == 0;
}

FILE *open_to_read(const char *path) {
    return _wfopen(WIDE(path), L"rb");
}

const char *file_name_in(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\:", name[-1])) {
        name--;
    }
    return name;
}

bool follow_links(const char *path, char resolved[PATH_CAPACITY]) {
    HANDLE handle = open_to_ask(path);
    if (handle == INVALID_HANDLE_VALUE) {
        return fail_as_windows_did();
    }
    wchar_t final[PATH_CAPACITY];
    DWORD length = GetFinalPathNameByHandleW(handle, final, PATH_CAPACITY, 0);
    CloseHandle(handle);
    return length > 0 && length < PATH_CAPACITY &&
           WideCharToMultiByte(CP_UTF8, 0, final, -1, resolved, PATH_CAPACITY, NULL, NULL) > 0;
}

bool make_folder(const char *path) {
    return is_folder(path) || _wmkdir(WIDE(path)) == 0;
}

// Permissions come from the folder. Sharing lets an interruption remove the file while it is open.
int create_file(const char *path, const char *like) {
    (void)like;
    HANDLE handle = CreateFileW(WIDE(path), GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_NEW,
                                FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        fail_as_windows_did();
        return -1;
    }
    return _open_osfhandle((intptr_t)handle, _O_WRONLY | _O_BINARY);
}

bool replace_file(const char *from, const char *to) {
    return MoveFileExW(WIDE(from), WIDE(to), MOVEFILE_REPLACE_EXISTING) || fail_as_windows_did();
}

void remove_file(const char *path) {
    DeleteFileW(WIDE(path));
}

#else
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= PATH_CAPACITY, "realpath writes up to PATH_MAX bytes");

// NOLINTNEXTLINE(readability-non-const-parameter): Windows counts the arguments again
const char **start_process(int *argc, const char **argv) {
    (void)argc;
    signal(SIGXFSZ, SIG_IGN); // a file-size limit is then a failed write like any other
    return argv;
}

// A handler may not take a mutex, so it competes with the mutex's holder for this.
static atomic_flag turn = ATOMIC_FLAG_INIT;
static sigset_t holders_mask;

static void wait_for_turn(void) {
    while (atomic_flag_test_and_set(&turn)) {
        sched_yield();
    }
}

void hold_interruptions(void) {
    pthread_mutex_lock(&hold_lock);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &holders_mask);
    wait_for_turn();
}

void allow_interruptions(void) {
    atomic_flag_clear(&turn);
    pthread_sigmask(SIG_SETMASK, &holders_mask, NULL);
    pthread_mutex_unlock(&hold_lock);
}

static void handle_interruption(int signal_number) {
    wait_for_turn();
    interruption_hook();
    signal(signal_number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
    _exit(128 + signal_number); // a container's first process outlives its own signal
}

void on_interruption(void (*clean_up)(void)) {
    interruption_hook = clean_up;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = handle_interruption;
            sigfillset(&action.sa_mask);
            sigaction(signals[i], &action, NULL);
        }
    }
}

double cpu_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

int count_cores(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool inspect_file(const char *path, FileStatus *status) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return false;
    }
    *status = (FileStatus){S_ISREG(found.st_mode), S_ISDIR(found.st_mode), found.st_size};
    return true;
}

bool is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

FILE *open_to_read(const char *path) {
    return fopen(path, "rb");
}

const char *file_name_in(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool follow_links(const char *path, char resolved[PATH_CAPACITY]) {
    return realpath(path, resolved) != NULL;
}

bool make_folder(const char *path) {
    return is_folder(path) || mkdir(path, 0777) == 0;
}

int create_file(const char *path, const char *like) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat old;
    if (descriptor >= 0 && stat(like, &old) == 0) {
        fchmod(descriptor, old.st_mode & 0777);
    }
    return descriptor;
}

bool replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void remove_file(const char *path) {
    unlink(path);
}
#endif
