import GuardModel

/// Something that follows from what an owner has done. `Rules` takes it to the owner that it concerns.
enum Step {
    // For Contacts, StuckWatch, Lifts and Presses.
    case pressIsGone(PressID)
    case contactWasJudged(Gesture, by: ActionID, Obstacle?)
    case cut(PressID)
    case holdWasReached(PressID)
    // For Gestures.
    case reachMilestones(PressID)
    case pressWasAccepted(Press, by: ActionID, work: WorkID?)
    case pressWasReleased(Press, of: ButtonID, holdsReached: Int, cameUp: Moment)
    // For Switches.
    case offerState(Gesture, to: ActionID)
    // For TapRuns.
    case countTap(Gesture, cameUp: Moment)
    case reviewTapRun(after: Press, of: ButtonID)
    // For Verdicts.
    case submit(Gesture, to: ActionID)
    case conclude(Gesture, of: ActionID, Obstacle?)
    case judge(Gesture, by: ActionID, isForced: Bool)
    case acceptStored(Gesture, of: ActionID)
    case acceptRepeat(Gesture, of: ActionID)
    case acceptRelease(Gesture, of: ActionID, after: WorkID?)
    case dismiss(Gesture, of: ActionID, Reason)
    case withhold(Gesture, of: ActionID, Reason)
    case rejectWithdrawn(Gesture, of: ActionID?, Verdict)
    case judgeGathered(ActionID)
    case dropWaiting(Selection)
    // For WorkTable.
    case admitWork(WorkID, after: WorkID?)
    case startWork(WorkID)
    case finishWork(WorkID)
    case endWork(WorkID, Interval)
    case cancelWork(WorkID)
    case passTurn(ActionID)
    // For ScreenWaits.
    case reviewScreenWaits
    case pressClickedNothing(PressID)
    // For Scenes, Idle and Reporter.
    case setScene(of: ActionID)
    case sceneChanged
    case announceForwarded(ButtonID, DeviceID)
}

/// The steps that are still to be taken. Those that one step adds come next, in the order that it added them, so an
/// event is always followed by the events that it causes.
final class Agenda {
    /// The next is last, apart from the newly added.
    private var steps: Buffer<Step> = Buffer(capacity: 6)
    private var firstNew: Int = 0
    private var submissions: Int = 0

    var isEmpty: Bool { steps.isEmpty }

    /// While this holds, what the clone gets is not known yet.
    var awaitsVerdict: Bool { submissions > 0 }

    func add(_ step: Step) {
        if case .submit = step { submissions += 1 }
        steps.append(step)
    }

    func next() -> Step? {
        if steps.count > firstNew + 1 { steps.reverse(from: firstNew) }
        guard let step = steps.popLast() else { return nil }
        firstNew = steps.count
        if case .submit = step { submissions -= 1 }
        return step
    }
}
