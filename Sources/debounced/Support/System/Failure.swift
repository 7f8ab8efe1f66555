import Glibc

/// An error that is ready to be shown: one line with operation, object and cause.
package struct Failure: Error, Equatable {
    package enum Status: Int32 {
        case failed = 1
        case wrongCall = 2
    }

    package let message: String
    package let status: Status
    /// The `errno`, where a system call failed.
    package let code: Int32?

    package init(_ message: String, status: Status = .failed) {
        self.message = message
        self.status = status
        code = nil
    }

    package init(cannot operation: String, code: Int32 = errno) {
        message = "cannot \(operation): \(String(cString: strerror(code)))"
        status = .failed
        self.code = code
    }
}

/// Makes a system call, again if a signal interrupts it, and turns -1 into a `Failure`.
@discardableResult
package func attempt<Result: BinaryInteger>(to operation: @autoclosure () -> String, _ call: () -> Result)
    throws(Failure)
    -> Result
{
    while true {
        let result = call()
        let code = errno
        if result != -1 { return result }
        if code != EINTR { throw Failure(cannot: operation(), code: code) }
    }
}
