import GuardModel

extension Calibration {
    package static let udevProperty: String = "LIBINPUT_CALIBRATION_MATRIX"

    /// Reads six numbers with spaces between, as udev has them.
    package init?(parsing text: String) {
        self.init(text.split(whereSeparator: \.isWhitespace).map { Double($0) ?? .nan })
    }
}
