/* Puts the functions that a press runs on its way to the clone side by side. Scattered, they take forty pages, and
 * after a wake-up each page costs a miss in the CPU's address cache. A pattern that no longer matches does no harm. */
SECTIONS {
  .text.press : {
    *(.text.*9InputLoopC4turn* .text.*9InputLoopC11sleepInRead* .text.*9InputLoopC9takeFrame*)
    *(.text.*9InputLoopC11noteSuspend* .text.*9InputLoopC9noteReady* .text.*9InputLoopC11oldestFrame*)
    *(.text.*15SuspendDetectorV11hasHappened* .text.*5ClockO15roughWallOffset*)
    *(.text.*10LiveDeviceC*Frame* .text.*10LiveDeviceC7forward* .text.*10LiveDeviceC9noteReady*)
    *(.text.*11EvdevDeviceC4read* .text.*5FrameV4KindO11reportValue* .text.*11UinputCloneC4send*)
    *(.text.*6EngineC7receive* .text.*6EngineC7advance* .text.*6EngineC6decide*)
    *(.text.*5RulesC9fireTimer* .text.*5RulesC22fireTimersOfThisMoment* .text.*6TimersC7advance*)
    *(.text.*6DeviceC4read* .text.*6DeviceC10flushClone* .text.*6DeviceC13takeForwarded*)
    *(.text.*9KeyReaderC4read* .text.*9KeyReaderC11keyWentDown* .text.*ReaderC15forwardPassages*)
    *(.text.*13ContactReaderC4read* .text.*14ContactTrackerC4read* .text.*14ContactTrackerC11axisChanged*)
    *(.text.*6RoutesC5route* .text.*5PointV1x1y* .text.*5SleepC9noteInput* .text.*5SleepC13swallowsPress*)
    *(.text.*7PressesC11keyWentDown* .text.*7PressesC13contactLanded*)
    *(.text.*8ContactsC6landed* .text.*8ContactsC13nearestLifted* .text.*13ContactReaderC7landing* .text.*7PressesC5count*)
    *(.text.*8GesturesC12pressCounted* .text.*11TimerScopesC5scope* .text.*8VerdictsC5judge* .text.*4StepOWOt*)
    *(.text.*6GuardsC8obstacle* .text.*9ForwarderC12pressCounted* .text.*9ForwarderC14pressWasJudged*)
    *(.text.*9ForwarderC16forwardIfAllowed* .text.*13ClonedPointerC5takes*)
    *(.text.*5CloneC4pass* .text.*5CloneC6setKey* .text.*5CloneC*flush* .text.*5CloneC10closeFrame*)
    *(.text.*5CloneC10takeFrames* .text.*11CloneStreamC6setKey* .text.*11CloneStreamC12takeFinished*)
  }
} INSERT BEFORE .text;
