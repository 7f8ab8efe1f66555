import CSystemd
import Glibc
import GuardModel
import Support

/// A connection to a D-Bus bus, for one queue. Calls go out together, and each batch has a deadline.
package final class Bus {
    package indirect enum Argument {
        case int32(Int32)
        case uint32(UInt32)
        case bool(Bool)
        case text(String)
        /// The kind is `a` for an array, `r` for a structure or `v` for a variant.
        case container(Unicode.Scalar, signature: String, [Argument])
    }

    /// A variant is its content, and every other container is a list.
    package enum Value {
        case number(Int64)
        case text(String)
        case list([Value])

        package var number: Int64? { if case .number(let number) = self { number } else { nil } }
        package var text: String? { if case .text(let text) = self { text } else { nil } }
        package var items: [Value] { if case .list(let items) = self { items } else { [] } }
    }

    package struct Call {
        let destination: String
        let path: String
        let interface: String
        let member: String
        let arguments: [Argument]

        package init(
            _ destination: String, _ path: String, _ interface: String, _ member: String, _ arguments: [Argument] = []
        ) {
            self.destination = destination
            self.path = path
            self.interface = interface
            self.member = member
            self.arguments = arguments
        }
    }

    /// These have not answered in time. It is empty if the bus itself is gone.
    package struct Silence: Error {
        package let destinations: Set<String>
    }

    /// So many calls may be on their way, which leaves the app time for another client's.
    private static let window: Int = 64

    private var handle: OpaquePointer?
    private var hasSignal: Bool = false

    /// Without an address, it is the user's session bus.
    package init(address: String?) throws(Failure) {
        var result = address == nil ? sd_bus_open_user(&handle) : sd_bus_new(&handle)
        if let address, result >= 0 {
            sd_bus_set_address(handle, address)
            sd_bus_set_bus_client(handle, 1)
            result = sd_bus_start(handle)
        }
        guard result >= 0 else { throw Failure(cannot: "connect to \(address ?? "the session's bus")", code: -result) }
    }

    deinit { sd_bus_close_unref(handle) }

    package var descriptor: Int32 { sd_bus_get_fd(handle) }
    package var isOpen: Bool { sd_bus_is_open(handle) > 0 }

    /// Reads what has come, and returns whether a signal was among it since the last time.
    package func takeSignals() -> Bool {
        while receive({ _, _ in }) {}
        defer { hasSignal = false }
        return hasSignal
    }

    /// Each result is the first value of its reply, and nil for an error.
    package func ask(_ calls: [Call], by deadline: Moment) throws(Silence) -> [Value?] {
        var results = [Value?](repeating: nil, count: calls.count)
        var open: [UInt64: Int] = [:]
        var next = 0
        while true {
            while next < calls.count && open.count < Bus.window {
                if let cookie = send(calls[next]) { open[cookie] = next }
                next += 1
            }
            guard isOpen else { throw Silence(destinations: []) }
            if open.isEmpty { return results }
            let left = deadline - Clock.now
            guard left > .zero else { throw Silence(destinations: Set(open.values.map { calls[$0].destination })) }
            let hasMore = receive { cookie, message in
                guard let index = open.removeValue(forKey: cookie), sd_bus_message_is_method_error(message, nil) == 0
                else { return }
                results[index] = Bus.read(message).first ?? .list([])
            }
            if !hasMore { sd_bus_wait(handle, UInt64(left.microseconds)) }
        }
    }

    private func receive(_ takeReply: (_ cookie: UInt64, OpaquePointer) -> Void) -> Bool {
        var received: OpaquePointer?
        guard sd_bus_process(handle, &received) > 0 else { return false }
        guard let message = received else { return true }
        defer { sd_bus_message_unref(message) }
        var cookie: UInt64 = 0
        if sd_bus_message_get_reply_cookie(message, &cookie) >= 0 {
            takeReply(cookie, message)
        } else {
            hasSignal = true
        }
        return true
    }

    private func send(_ call: Call) -> UInt64? {
        var message: OpaquePointer?
        defer { sd_bus_message_unref(message) }
        var cookie: UInt64 = 0
        guard
            sd_bus_message_new_method_call(handle, &message, call.destination, call.path, call.interface, call.member)
                >= 0
        else { return nil }
        for argument in call.arguments { Bus.append(argument, to: message) }
        return sd_bus_send(handle, message, &cookie) >= 0 ? cookie : nil
    }

    private static func code(_ letter: Unicode.Scalar) -> CChar { CChar(truncatingIfNeeded: letter.value) }

    private static func append(_ argument: Argument, to message: OpaquePointer?) {
        switch argument {
        case .int32(let number): sd_bus_message_append_basic(message, code("i"), [number])
        case .uint32(let number): sd_bus_message_append_basic(message, code("u"), [number])
        case .bool(let flag): sd_bus_message_append_basic(message, code("b"), [Int32(flag ? 1 : 0)])
        case .text(let text): sd_bus_message_append_basic(message, code("s"), text)
        case .container(let kind, let signature, let items):
            sd_bus_message_open_container(message, code(kind), signature)
            for item in items { append(item, to: message) }
            sd_bus_message_close_container(message)
        }
    }

    /// It stops at a type that the accessibility bus does not use.
    private static func read(_ message: OpaquePointer) -> [Value] {
        var values: [Value] = []
        var type: CChar = 0
        var contents: UnsafePointer<CChar>?
        while sd_bus_message_peek_type(message, &type, &contents) > 0 {
            if contents != nil {
                guard sd_bus_message_enter_container(message, type, contents) > 0 else { break }
                let items = read(message)
                values.append(type == code("v") ? items.first ?? .list([]) : .list(items))
                guard sd_bus_message_exit_container(message) > 0 else { break }
            } else if type == code("s") || type == code("o") {
                var text: UnsafePointer<CChar>?
                guard sd_bus_message_read_basic(message, type, &text) > 0, let text else { break }
                values.append(.text(String(cString: text)))
            } else {
                var number: Int32 = 0
                guard ["i", "u", "b"].map(code).contains(type), sd_bus_message_read_basic(message, type, &number) > 0
                else { break }
                values.append(.number(Int64(number)))
            }
        }
        return values
    }
}
