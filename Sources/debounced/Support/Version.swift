package let version: String = "0.2.0"
