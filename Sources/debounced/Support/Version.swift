package let version: String = "0.1.0"
