/// @file
/// Messages between the judge and a worker, through named pipes in a folder. Names, unlike open
/// files, survive whatever starts the worker: a sandbox, compute-sanitizer or mpirun.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ladder::worker {

/// The environment variable that names the folder, and so makes a process a worker.
constexpr const char* folder_variable = "LADDER_JUDGE";

constexpr const char* requests_pipe = "/requests";
constexpr const char* replies_pipe = "/replies";
constexpr const char* records_pipe = "/records";

/// The contents of arrays travel through this file, which is several times quicker than a pipe.
constexpr const char* tray_file = "/tray";
constexpr std::int64_t tray_bytes = 1 << 22;

/// In a worker: the tray, as memory.
char* tray();

/// Called when a pipe is not ready for `events`. It returns once that is worth another try.
using Wait = std::function<void(int pipe, short events)>;

void send_message(int pipe, const std::string& message, const Wait& wait);

/// @throws Garbled if the message is longer than any that is ever sent.
std::string receive_message(int pipe, const Wait& wait);

/// A worker's life: answers the judge's requests, until an empty one dismisses it.
int serve_judge();

}  // namespace ladder::worker
