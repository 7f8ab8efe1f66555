import CEvdev

package enum Memory {
    /// For a process that runs for months. To be called before any thread starts.
    package static func keepSmall() {
        // Otherwise glibc raises this after the first large block, and keeps every later one for good.
        mallopt(M_MMAP_THRESHOLD, 64 * 1024)
        // A stack of the usual 8 MiB can be given a huge page, which costs 2 MiB at its first touch.
        linux_set_thread_stack_size(1 << 20)
    }

    /// malloc keeps the free pages between those in use until it is asked for them.
    package static func giveBack() { malloc_trim(0) }
}
