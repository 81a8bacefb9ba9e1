// What importing asks of the file system. Paths are UTF-8 on Windows, and bytes elsewhere.
#ifndef ODORI_IMPORT_DISK_H
#define ODORI_IMPORT_DISK_H

#include <stdbool.h>

enum { PATH_CAPACITY = 4096 };

typedef enum DiskKind { DISK_OTHER, DISK_FILE, DISK_FOLDER } DiskKind;

// Follows links. What is missing is DISK_OTHER.
DiskKind odori_disk_kind(const char *path);

// The whole path, with links resolved and forward slashes. Sets errno on failure.
bool odori_disk_resolve(const char *path, char resolved[PATH_CAPACITY]);

// The user's home folder and the shared folder for temporary files, resolved.
bool odori_disk_home(char resolved[PATH_CAPACITY]);
bool odori_disk_temporary(char resolved[PATH_CAPACITY]);

// Calls `visit` for each name until it returns false. `folder` ends in a slash. A link to a folder
// is not a folder.
typedef bool DiskVisitor(void *context, const char *name, bool is_folder);
void odori_disk_list(const char *folder, DiskVisitor *visit, void *context);

// Where the last part of a path that the user gave starts.
const char *odori_disk_file_name(const char *path);

// These two take forward slashes.
bool odori_disk_is_absolute(const char *path);
// Whether merely looking at the path would make the system call another machine.
bool odori_disk_is_remote(const char *path);

#endif
