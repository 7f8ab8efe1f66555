import CEvdev
import Glibc

package enum Heap {
    /// For a process that runs for months. To be called before any thread starts.
    package static func keepSmall() {
        // Otherwise glibc raises this after the first large block, and keeps every later one for good.
        mallopt(M_MMAP_THRESHOLD, 64 * 1024)
        // Only the first heap can shrink while its pages are locked.
        mallopt(M_ARENA_MAX, 1)
        // A stack of the usual 8 MiB can be given a huge page, which costs 2 MiB at its first touch.
        linux_set_thread_stack_size(1 << 20)
        stayResident()
    }

    /// Keeps each page in memory from its first use on, so that a browser that fills the machine cannot make a press
    /// wait for the disk. Under a limit it does nothing, since the limit counts unused addresses too, and malloc would
    /// fail on reaching it.
    private static func stayResident() {
        if geteuid() == 0 || linux_may_lock_any_memory() { linux_lock_used_memory() }
    }

    /// malloc keeps the free pages between those in use until it is asked for them. It cannot free locked ones.
    package static func giveBack() {
        munlockall()
        malloc_trim(0)
        stayResident()
    }
}
