/// A growing array that has one owner, and keeps its room.
///
/// `Array` counts references and checks for sharing at each change, which would be half the work of a press.
public struct Buffer<Element>: ~Copyable {
    private var storage: UnsafeMutablePointer<Element>
    private var capacity: Int
    public private(set) var count: Int = 0

    /// A small one keeps what a press touches on few pages.
    public init(capacity: Int = 4) {
        self.capacity = max(capacity, 1)
        storage = .allocate(capacity: self.capacity)
    }

    public init(_ elements: some Collection<Element>) {
        self.init(capacity: elements.count)
        for element in elements { append(element) }
    }

    deinit {
        storage.deinitialize(count: count)
        storage.deallocate()
    }

    public var isEmpty: Bool { count == 0 }
    public var indices: Range<Int> { Range(uncheckedBounds: (0, count)) }

    public var last: Element? { isEmpty ? nil : self[count - 1] }
    /// It copies, and so is not for the way of a press.
    public var array: [Element] { Array(all) }

    /// The pointer lives only inside the closure, which must not change this buffer.
    @inline(__always)
    public func withElements<Result, Failure>(_ body: (UnsafeBufferPointer<Element>) throws(Failure) -> Result)
        throws(Failure) -> Result
    { try body(all) }

    public func firstIndex(where isWanted: (Element) -> Bool) -> Int? { indices.first { isWanted(self[$0]) } }
    public func first(where isWanted: (Element) -> Bool) -> Element? { firstIndex(where: isWanted).map { self[$0] } }
    public func contains(where isWanted: (Element) -> Bool) -> Bool { firstIndex(where: isWanted) != nil }
    public func allSatisfy(_ holds: (Element) -> Bool) -> Bool { !contains { !holds($0) } }
    public func count(where isCounted: (Element) -> Bool) -> Int { indices.count { isCounted(self[$0]) } }
    public func filter(_ isWanted: (Element) -> Bool) -> [Element] { all.filter(isWanted) }

    public subscript(index: Int) -> Element {
        unsafeAddress { UnsafePointer(address(of: index)) }
        unsafeMutableAddress { address(of: index) }
    }

    public mutating func append(_ element: Element) {
        if count == capacity { grow() }
        (storage + count).initialize(to: element)
        count &+= 1
    }

    /// Grows to hold the index, with copies of the element.
    public mutating func put(_ element: Element, at index: Int) {
        while count <= index { append(element) }
        self[index] = element
    }

    @discardableResult
    public mutating func remove(at index: Int) -> Element {
        let element = address(of: index).move()
        count &-= 1
        if index < count { (storage + index).moveInitialize(from: storage + index + 1, count: count - index) }
        return element
    }

    public mutating func popLast() -> Element? {
        guard count > 0 else { return nil }
        count &-= 1
        return (storage + count).move()
    }

    public mutating func removeAll() {
        storage.deinitialize(count: count)
        count = 0
    }

    public mutating func removeAll(where isUnwanted: (Element) -> Bool) {
        var kept = 0
        for index in indices where !isUnwanted(storage[index]) {
            if kept != index { storage[kept] = storage[index] }
            kept &+= 1
        }
        (storage + kept).deinitialize(count: count &- kept)
        count = kept
    }

    public mutating func reverse(from start: Int) {
        var all = UnsafeMutableBufferPointer(start: address(of: start), count: count - start)
        all.reverse()
    }

    private var all: UnsafeBufferPointer<Element> { UnsafeBufferPointer(start: storage, count: count) }

    private func address(of index: Int) -> UnsafeMutablePointer<Element> {
        precondition(UInt(bitPattern: index) < UInt(bitPattern: count))
        return storage + index
    }

    @inline(never)
    private mutating func grow() {
        capacity *= 2
        let larger = UnsafeMutablePointer<Element>.allocate(capacity: capacity)
        larger.moveInitialize(from: storage, count: count)
        storage.deallocate()
        storage = larger
    }
}

extension Buffer where Element: Equatable {
    public func firstIndex(of element: Element) -> Int? { firstIndex { $0 == element } }
    public func contains(_ element: Element) -> Bool { firstIndex(of: element) != nil }
}
