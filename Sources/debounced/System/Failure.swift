import Glibc

/// An error that is ready to be shown: one line with operation, object and cause.
struct Failure: Error, Equatable {
    enum Status: Int32 {
        case failed = 1
        case wrongCall = 2
    }

    let message: String
    let status: Status
    /// The `errno`, where a system call failed.
    let code: Int32?

    init(_ message: String, status: Status = .failed) {
        self.message = message
        self.status = status
        code = nil
    }

    init(cannot operation: String, code: Int32 = errno) {
        message = "cannot \(operation): \(String(cString: strerror(code)))"
        status = .failed
        self.code = code
    }
}

/// Makes a system call, again if a signal interrupts it, and turns -1 into a `Failure`.
@discardableResult
func attempt<Result: BinaryInteger>(to operation: @autoclosure () -> String, _ call: () -> Result) throws(Failure)
    -> Result
{
    while true {
        let result = call()
        let code = errno
        if result != -1 { return result }
        if code != EINTR { throw Failure(cannot: operation(), code: code) }
    }
}
