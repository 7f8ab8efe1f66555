import Glibc

/// Cuts bytes that come in pieces into lines.
package struct LineSplitter {
    package enum Next: Equatable {
        /// Without its line end.
        case line(ArraySlice<UInt8>)
        case tooLong
        case notYet
        case ended
    }

    private let limit: Int
    private let endsAtReturn: Bool
    private var buffer: [UInt8] = []
    private var start: Int = 0
    /// How far past `start` there is no line end.
    private var searched: Int = 0
    private var hasEnded: Bool = false
    /// A line without its line end has been taken.
    package private(set) var hasGivenRest: Bool = false

    /// With `endsAtReturn`, a carriage return ends a line too, with or without a newline after it.
    package init(limit: Int = .max, endsAtReturn: Bool = false) {
        self.limit = limit
        self.endsAtReturn = endsAtReturn
    }

    package var isEmpty: Bool { start == buffer.count }

    package mutating func append(_ bytes: some Sequence<UInt8>) {
        dropTaken()
        buffer += bytes
    }

    /// Reads once.
    package mutating func read(from descriptor: Descriptor, atMost count: Int = 16384) -> Descriptor.Transfer {
        dropTaken()
        let result = descriptor.read(into: &buffer, atMost: count)
        if case .ended = result { end() }
        return result
    }

    /// No more will come, so the last line needs no line end.
    package mutating func end() { hasEnded = true }

    package mutating func next() -> Next {
        let end = lineEnd(from: start + searched)
        searched = (end ?? buffer.count) - start
        guard searched <= limit else { return .tooLong }
        guard let end else { return !hasEnded ? .notYet : isEmpty ? .ended : .line(takeRest()) }
        // A carriage return may be the first half of a line end.
        if buffer[end] == 0x0d && end + 1 == buffer.count && !hasEnded { return .notYet }
        let isPair = buffer[end] == 0x0d && end + 1 < buffer.count && buffer[end + 1] == 0x0a
        defer {
            start = end + (isPair ? 2 : 1)
            searched = 0
        }
        return .line(buffer[start..<end])
    }

    /// What has come of a line that has not ended.
    package mutating func takeRest() -> ArraySlice<UInt8> {
        defer {
            start = buffer.count
            searched = 0
            hasGivenRest = true
        }
        return buffer[start...]
    }

    private mutating func dropTaken() {
        if start > 0 {
            buffer = Array(buffer[start...])
            start = 0
        }
    }

    private func lineEnd(from index: Int) -> Int? {
        if endsAtReturn { return buffer[index...].firstIndex { $0 == 0x0a || $0 == 0x0d } }
        // Through `memchr`, since a few hundred clients can each have 64 KiB to search.
        return buffer.withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress, let found = memchr(base + index, 0x0a, bytes.count - index) else {
                return nil
            }
            return UnsafeRawPointer(found) - base
        }
    }
}

extension UInt8 {
    package var isSpace: Bool { self == 0x20 || self == 0x09 }
}
