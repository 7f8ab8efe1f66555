import Glibc

/// An open file descriptor, closed with its last reference.
package final class Descriptor: Sendable {
    package enum Transfer: Equatable {
        case bytes(Int)
        case wouldBlock
        /// The end of the file, or the `errno` that ended it.
        case ended(error: Int32?)
    }

    package let raw: Int32

    package init(owning raw: Int32) { self.raw = raw }

    package convenience init(to operation: @autoclosure () -> String, _ call: () -> Int32) throws(Failure) {
        self.init(owning: try attempt(to: operation(), call))
    }

    package convenience init(opening path: String, flags: Int32 = O_RDONLY, mode: mode_t = 0o644) throws(Failure) {
        try self.init(to: "open \(path)") { open(path, flags | O_CLOEXEC | O_NOCTTY, mode) }
    }

    deinit { close(raw) }

    package func setBlocking(_ blocks: Bool) { _ = fcntl(raw, F_SETFL, blocks ? 0 : O_NONBLOCK) }

    /// Reads once, and appends to `buffer`.
    package func read(into buffer: inout [UInt8], atMost limit: Int = 16384) -> Transfer {
        withUnsafeTemporaryAllocation(of: UInt8.self, capacity: limit) { chunk in
            let result = Descriptor.transfer { Glibc.read(raw, chunk.baseAddress, limit) }
            if case .bytes(let count) = result { buffer.append(contentsOf: chunk[..<count]) }
            return result
        }
    }

    package func write(_ bytes: ArraySlice<UInt8>) -> Transfer {
        bytes.withUnsafeBytes { bytes in Descriptor.transfer { Glibc.write(raw, bytes.baseAddress, bytes.count) } }
    }

    /// Blocks until everything is written, even where another program has made the descriptor non-blocking.
    package static func writeAll(_ bytes: [UInt8], to raw: Int32, named name: String) throws(Failure) {
        var rest = bytes[...]
        while !rest.isEmpty {
            switch rest.withUnsafeBytes({ bytes in transfer { Glibc.write(raw, bytes.baseAddress, bytes.count) } }) {
            case .bytes(let count):
                rest = rest.dropFirst(count)
            case .wouldBlock:
                var entry = pollfd(fd: raw, events: Int16(POLLOUT), revents: 0)
                poll(&entry, 1, -1)
            case .ended(let error):
                throw Failure(cannot: "write \(name)", code: error ?? EIO)
            }
        }
    }

    /// It returns false if the time ran out. -1 waits for ever.
    package func waitForInput(milliseconds: Int32) -> Bool {
        var entry = pollfd(fd: raw, events: Int16(POLLIN), revents: 0)
        return poll(&entry, 1, milliseconds) != 0
    }

    /// Throws away what a non-blocking descriptor has to say.
    package func drain() {
        withUnsafeTemporaryAllocation(byteCount: 4096, alignment: 8) { chunk in
            while Glibc.read(raw, chunk.baseAddress, chunk.count) > 0 {}
        }
    }

    private static func transfer(_ call: () -> Int) -> Transfer {
        while true {
            let count = call()
            if count > 0 { return .bytes(count) }
            if count == 0 { return .ended(error: nil) }
            if errno == EAGAIN { return .wouldBlock }
            if errno != EINTR { return .ended(error: errno) }
        }
    }
}
