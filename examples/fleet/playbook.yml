# An Ansible playbook. It tries kiosk.yaml on one kiosk, then on ten at a time, and stops at the first that refuses it.
# It is for kiosks with no files in config.d, which the check would not see. To roll back in spite of a warning, such as
# one about an unplugged screen, add `-e strict=`.
- hosts: kiosks
  become: true
  serial: [1, 10]
  max_fail_percentage: 0
  tasks:
    - name: Install the configuration
      ansible.builtin.copy:
        src: kiosk.yaml
        dest: /etc/debounced/config.yaml
        owner: root
        group: debounced
        mode: "0640"
        validate: debounced check {{ strict | default('--strict') }} --config %s
    - name: Load it
      ansible.builtin.command: debounced reload
      changed_when: false
