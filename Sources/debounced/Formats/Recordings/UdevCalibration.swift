import GuardModel

extension Calibration {
    package static let udevProperty: String = "LIBINPUT_CALIBRATION_MATRIX"

    /// Reads six numbers with spaces between, or the nine of a whole matrix whose last row changes nothing.
    package init?(parsing text: String) {
        let numbers = Calibration.numbers(in: text)
        self.init(numbers.dropFirst(6) == [0, 0, 1] ? Array(numbers.prefix(6)) : numbers)
    }

    /// Takes the first six numbers, whatever follows them, as libinput does.
    package init?(udevValue text: String) { self.init(Array(Calibration.numbers(in: text).prefix(6))) }

    private static func numbers(in text: String) -> [Double] {
        text.split(whereSeparator: \.isWhitespace).map { Double($0) ?? .nan }
    }
}
