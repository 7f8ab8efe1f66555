import GuardInput

/// Makes random, well-formed input for a synthetic device.
struct Hands {
    static let keys: [UInt16] = [keyA, keyB, keyC, 42, 29]

    let device: DeviceDescription
    var random: Seeded
    /// The longest move of a finger. This one is further than the standard radius.
    var stride: Int32 = 90
    private(set) var held: Set<UInt16> = []
    private(set) var fingers: [Int32: (id: Int32, x: Int32, y: Int32)] = [:]
    private var nextID: Int32 = 0

    init(_ device: DeviceDescription, seed: UInt64) { (self.device, random) = (device, Seeded(state: seed)) }

    private var isSlotted: Bool { device.axes[AxisCode.slot] != nil }
    private var touchKey: UInt16 { device.has(EventType.key, KeyCode.touch) ? KeyCode.touch : KeyCode.left }

    mutating func frame() -> [InputEvent] {
        device.axes.isEmpty || random.chance(15) ? keyFrame() + list : touchFrame()
    }

    /// Lets go of one key or finger.
    mutating func release() -> [InputEvent] {
        if let code = held.min() { return [key(held.remove(code) ?? code, 0)] + list }
        guard let slot = fingers.keys.min() else { return [] }
        fingers[slot] = nil
        return (isSlotted ? lift(slot) : list) + (fingers.isEmpty ? [key(touchKey, 0)] : [])
    }

    /// What a resync would find.
    var state: [InputEvent] {
        let slots =
            isSlotted
            ? (0...3).flatMap { slot in fingers[slot].map { finger(slot, id: $0.id, $0.x, $0.y) } ?? lift(slot) } : []
        return slots + pointer + held.sorted().map { key($0, 1) } + (fingers.isEmpty ? [] : [key(touchKey, 1)])
    }

    private mutating func keyFrame() -> [InputEvent] {
        if random.chance(20) { return [InputEvent(EventType.relative, 0, random.pick([-3, 1, 7]))] }
        let code = random.pick(Hands.keys)
        if held.contains(code) && random.chance(20) { return [key(code, 2)] }
        held.formSymmetricDifference([code])
        return [InputEvent(EventType.misc, 4, Int32(code)), key(code, held.contains(code) ? 1 : 0)]
    }

    private mutating func touchFrame() -> [InputEvent] {
        let wasTouching = !fingers.isEmpty
        let slot = device.isMultitouch ? random.pick([0, 0, 1, 1, 2, 3]) as Int32 : 0
        var events: [InputEvent]
        if let old = fingers[slot], random.chance(55) {
            let (x, y) = (min(old.x + random.pick([1, 5, stride]), 999), max(old.y - random.pick([0, 3]), 0))
            fingers[slot] = (old.id, x, y)
            events = [abs(AxisCode.slot, slot), abs(AxisCode.contactX, x), abs(AxisCode.contactY, y)]
        } else if fingers.removeValue(forKey: slot) != nil {
            events = lift(slot)
        } else {
            // Few places, so that bounces and double taps are common.
            let (x, y) = (random.pick([100, 120, 480, 520, 800]) as Int32, random.pick([200, 700]) as Int32)
            nextID += 1
            fingers[slot] = (nextID, x, y)
            events = finger(slot, id: nextID, x, y)
        }
        if !isSlotted { events = list }
        return events + pointer + (wasTouching == fingers.isEmpty ? [key(touchKey, wasTouching ? 0 : 1)] : [])
    }

    private var list: [InputEvent] {
        device.isMultitouch && !isSlotted
            ? fingers.sorted { $0.key < $1.key }.flatMap { listed($0.value.x, $0.value.y) } : []
    }

    private var pointer: [InputEvent] {
        fingers.values.min { $0.id < $1.id }.map { [abs(AxisCode.x, $0.x), abs(AxisCode.y, $0.y)] } ?? []
    }
}
