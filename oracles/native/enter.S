// enter_program(stack_top, main, garbage, before_main, after_main): see execute.c.
//
// Wrong code may return with any register changed, so nothing is kept in one across main.
        .text
        .globl  enter_program
        .hidden enter_program
        .type   enter_program, @function
enter_program:
        .cfi_startproc
        .cfi_undefined rip              // Unwinding ends here.
        mov     %rdi, %rsp
        mov     %rsi, main_function(%rip)
        mov     %r8, after_main(%rip)
        mov     %rdx, %rbx
        call    *%rcx

        mov     %rax, %rsi
        mov     $1, %edi
        .irp    register, rax, rcx, rdx, rbp, r8, r9, r10, r11, r12, r13, r14, r15
        mov     %rbx, %\register
        .endr
        movq    %rbx, %xmm0
        punpcklqdq %xmm0, %xmm0
        .irp    number, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movdqa  %xmm0, %xmm\number
        .endr
        call    *main_function(%rip)

        mov     %eax, %edi
        and     $-16, %rsp
        call    *after_main(%rip)
        .cfi_endproc
        .size   enter_program, . - enter_program

        .lcomm  main_function, 8
        .lcomm  after_main, 8

        .section .note.GNU-stack, "", @progbits
