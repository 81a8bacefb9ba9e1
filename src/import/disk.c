#include "import/disk.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

static bool narrow(const wchar_t *wide, char text[PATH_CAPACITY]) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, PATH_CAPACITY, NULL,
                               NULL) > 0;
}

// Names such as COM1 mean a device in any folder, and are never opened.
static HANDLE open_to_ask(const wchar_t *path) {
    wchar_t full[MAX_WIDE_PATH];
    DWORD length = GetFullPathNameW(path, MAX_WIDE_PATH, full, NULL);
    if (length == 0 || length >= MAX_WIDE_PATH || wcsncmp(full, L"\\\\.\\", 4) == 0) {
        return INVALID_HANDLE_VALUE;
    }
    return CreateFileW(full, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

DiskKind odori_disk_kind(const char *path) {
    wchar_t wide[MAX_WIDE_PATH];
    HANDLE handle = odori_widen_path(path, wide) ? open_to_ask(wide) : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE) {
        return DISK_OTHER;
    }
    BY_HANDLE_FILE_INFORMATION status;
    bool known =
        GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &status);
    CloseHandle(handle);
    return !known                                               ? DISK_OTHER
           : status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DISK_FOLDER
                                                                : DISK_FILE;
}

// Gives "C:/folder" or "//server/share/folder", never with a slash at the end.
static bool resolve_wide(const wchar_t *path, char resolved[PATH_CAPACITY]) {
    HANDLE handle = path ? open_to_ask(path) : INVALID_HANDLE_VALUE;
    errno = ENOENT;
    if (handle == INVALID_HANDLE_VALUE) {
        return false;
    }
    wchar_t final[MAX_WIDE_PATH];
    DWORD length = GetFinalPathNameByHandleW(handle, final, MAX_WIDE_PATH, 0);
    CloseHandle(handle);
    if (length == 0 || length >= MAX_WIDE_PATH) {
        return false;
    }
    for (DWORD i = 0; i < length; i++) {
        final[i] = final[i] != L'\\' ? final[i] : i + 1 < length ? L'/' : L'\0';
    }
    wchar_t *start = wcsncmp(final, L"//?/", 4) == 0 ? final + 4 : final;
    if (wcsncmp(start, L"UNC/", 4) == 0) {
        start += 2;
        *start = L'/';
    }
    return narrow(start, resolved);
}

bool odori_disk_resolve(const char *path, char resolved[PATH_CAPACITY]) {
    wchar_t wide[MAX_WIDE_PATH];
    return odori_widen_path(path, wide) && resolve_wide(wide, resolved);
}

bool odori_disk_home(char resolved[PATH_CAPACITY]) {
    return resolve_wide(_wgetenv(L"USERPROFILE"), resolved);
}

bool odori_disk_temporary(char resolved[PATH_CAPACITY]) {
    return resolve_wide(_wgetenv(L"TEMP"), resolved);
}

void odori_disk_list(const char *folder, DiskVisitor *visit, void *context) {
    wchar_t pattern[MAX_WIDE_PATH + 1];
    WIN32_FIND_DATAW item;
    HANDLE search = odori_widen_path(folder, pattern) ? FindFirstFileW(wcscat(pattern, L"*"), &item)
                                                      : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    for (bool more = true; more; more = more && FindNextFileW(search, &item)) {
        char name[PATH_CAPACITY];
        // Folders that are kept in the cloud are reparse points too, but are not links.
        bool is_link = item.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                       IsReparseTagNameSurrogate(item.dwReserved0);
        more = !narrow(item.cFileName, name) ||
               visit(context, name, item.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY && !is_link);
    }
    FindClose(search);
}

const char *odori_disk_file_name(const char *path) {
    for (const char *separator; (separator = strpbrk(path, "/\\:"));) {
        path = separator + 1;
    }
    return path;
}

bool odori_disk_is_absolute(const char *path) {
    return path[0] == '/' || (path[0] && path[1] == ':');
}

bool odori_disk_is_remote(const char *path) {
    return path[0] == '/' && (path[1] == '/' || path[1] == '?');
}

#else
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

_Static_assert(PATH_MAX <= PATH_CAPACITY, "realpath writes up to PATH_MAX bytes");

DiskKind odori_disk_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return DISK_OTHER;
    }
    return S_ISDIR(status.st_mode) ? DISK_FOLDER : S_ISREG(status.st_mode) ? DISK_FILE : DISK_OTHER;
}

bool odori_disk_resolve(const char *path, char resolved[PATH_CAPACITY]) {
    return realpath(path, resolved) != NULL;
}

bool odori_disk_home(char resolved[PATH_CAPACITY]) {
    const char *home = getenv("HOME");
    return home && odori_disk_resolve(home, resolved);
}

bool odori_disk_temporary(char resolved[PATH_CAPACITY]) {
    return odori_disk_resolve("/tmp", resolved);
}

void odori_disk_list(const char *folder, DiskVisitor *visit, void *context) {
    DIR *list = opendir(folder);
    if (!list) {
        return;
    }
    for (const struct dirent *item; (item = readdir(list));) {
        struct stat status;
        bool is_folder = item->d_type == DT_DIR ||
                         (item->d_type == DT_UNKNOWN &&
                          fstatat(dirfd(list), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                          S_ISDIR(status.st_mode));
        if (!visit(context, item->d_name, is_folder)) {
            break;
        }
    }
    closedir(list);
}

const char *odori_disk_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool odori_disk_is_absolute(const char *path) {
    return path[0] == '/';
}

bool odori_disk_is_remote(const char *path) {
    (void)path;
    return false;
}
#endif
