# Prometheus alert rules for the metrics of `debounced status --prometheus`.
groups:
  - name: debounced
    rules:
      - alert: DebouncedDown
        expr: |
          (max_over_time(debounced_info[1d]) unless on (instance) debounced_info)
          or time() - node_textfile_mtime_seconds{file=~"(.*/)?debounced.prom"} > 300
        for: 5m
        annotations: {summary: "The daemon on {{ $labels.instance }} does not answer."}
      - alert: DebouncedDeviceMissing
        expr: debounced_devices == 0
        for: 5m
        annotations: {summary: "{{ $labels.instance }} has no device for {{ $labels.device }}."}
      - alert: DebouncedStillOnTrial
        expr: debounced_device_access{access="trial"} == 1
        for: 7d
        annotations: {summary: "{{ $labels.device }} on {{ $labels.instance }} is on trial, and guards no app."}
      - alert: DebouncedConfigurationWrong
        expr: debounced_reload_failed == 1
        annotations: {summary: "{{ $labels.instance }} runs an older configuration, since its files have errors."}
      - alert: DebouncedNoButtons
        expr: debounced_info unless on (instance) debounced_button_ready
        for: 5m
        annotations: {summary: "{{ $labels.instance }} has no buttons, and so guards nothing."}
      - alert: DebouncedConfigurationsDiffer
        expr: count by (job) (count by (job, hash) (debounced_config_info)) > 1
        for: 1d
        annotations: {summary: "The kiosks of {{ $labels.job }} have different configurations."}
      - alert: DebouncedStorageFailing
        expr: debounced_state_failing + debounced_history_failing + debounced_state_lost + debounced_state_in_ram > 0
        for: 5m
        annotations: {summary: "{{ $labels.instance }} has trouble with its disk. See debounced status."}
      - alert: DebouncedWorkFailing
        expr: increase(debounced_failed_total[30m]) >= 3
        annotations: {summary: "{{ $labels.button }} on {{ $labels.instance }} keeps failing. See debounced why."}
      - alert: DebouncedInputStuck
        expr: debounced_stuck > 0
        for: 10m
        annotations: {summary: "Something stays down on {{ $labels.device }} of {{ $labels.instance }}."}
      - alert: DebouncedControlsUnseen
        expr: debounced_controls_seen == 0
        for: 10m
        annotations: {summary: "{{ $labels.instance }} cannot see the app's controls. See debounced status."}
      - alert: DebouncedControlMissing
        expr: debounced_control_unseen == 1
        for: 1d
        annotations: {summary: "{{ $labels.instance }} has not shown the control of {{ $labels.button }}. Has its label changed?"}
      - alert: DebouncedSwitchWearing
        expr: |
          increase(debounced_rejected_total{reason="chatter"}[1d])
          > ignoring (reason) clamp_min(increase(debounced_accepted_total[1d]) / 5, 20)
        annotations: {summary: "{{ $labels.button }} on {{ $labels.instance }} bounces often."}
