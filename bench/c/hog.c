// hog: uses all the CPU that it can get. The loop is long and plain, which an emulator runs fastest.
int main(void) {
    for (;;) __asm__ volatile(".rept 400\nnop\n.endr");
}
