import Glibc

extension [UInt8] {
    /// Through `memchr`, since a few hundred clients can each have 64 KiB to search.
    package func firstNewline(from start: Int) -> Int? {
        withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress, start < count, let found = memchr(base + start, 0x0a, count - start)
            else { return nil }
            return UnsafeRawPointer(found) - base
        }
    }
}

extension UInt8 {
    package var isSpace: Bool { self == 0x20 || self == 0x09 }
}
