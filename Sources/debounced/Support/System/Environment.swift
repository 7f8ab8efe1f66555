import Glibc

package func environmentValue(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }
