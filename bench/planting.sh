# shellcheck shell=bash
# Plants faults in a copy of libLLVM. A site is a line: ADDRESS FILE_OFFSET AREA ANSWER.
# shellcheck source=bench/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

stock=$(ldd "$LLVM_BIN/opt" | awk '$1 ~ /^libLLVM/ { print $3 }')
[[ $stock ]] || { echo "$LLVM_BIN/opt does not use a shared libLLVM" >&2 && exit 2; }

# "ADDRESS AREA ANSWER" for each function of bench/guards.txt.
guard_addresses() {
    nm -DC --defined-only "$stock" | awk '
        NR == FNR { if ($1 != "#") guards[" llvm::" $3] = $1 " " $2; next }
        { for (name in guards) if (index($0, name) == 19) { sub(/^0*/, ""); print $1, guards[name]; next } }
    ' "$bench/guards.txt" -
}

# Static functions have no names, so a call belongs to the target of the last name before it.
list_sites() {
    local others='AArch64|AMDGPU|ARM|AVR|BPF|GCN|Hexagon|Lanai|LoongArch|M68k|Mips|MSP430|NVPTX|PPC'
    others+='|R600|RISCV|[0-9]SI[A-Z]|Sparc|SPIRV|SystemZ|[0-9]VE[A-Z]|WebAssembly|XCore|Xtensa|polly'
    local start offset address rest
    read -r start offset < <(objdump -h "$stock" | awk '$2 == ".text" { print $4, $6 }')
    "$LLVM_BIN/llvm-objdump" -d -j .text --no-show-raw-insn "$stock" | awk -v others="$others" '
        NR == FNR { guards["0x" $1] = $2 " " $3; next }
        /^0/ { is_other = $2 ~ others }
        $2 == "callq" && !is_other && $3 in guards { print substr($1, 1, length($1) - 1), guards[$3] }
    ' <(guard_addresses) - | while read -r address rest; do
        echo "$address $((0x$address - 0x$start + 0x$offset)) $rest"
    done
}

# plant LIBRARY: the sites come on standard input. A call is five bytes, as is each of these.
plant() {
    local -A code=([yes]='\xb8\x01\0\0\0' [no]='\xb8\0\0\0\0' [nothing]='\x90\x90\x90\x90\x90')
    local offset answer
    while read -r _ offset _ answer; do
        printf '%b' "${code[$answer]}" | dd of="$1" bs=1 seek="$offset" conv=notrunc status=none
    done
}

# with_fault LIBRARY SITE COMMAND...: runs the command while a stock copy has that one fault.
with_fault() {
    local offset status=0
    read -r _ offset _ <<<"$2"
    plant "$1" <<<"$2"
    "${@:3}" </dev/null || status=$?
    dd if="$stock" of="$1" bs=1 count=5 skip="$offset" seek="$offset" conv=notrunc status=none
    return $status
}
