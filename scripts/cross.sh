#!/usr/bin/env bash
# Builds and runs Tabiya for other systems, on Debian 12 for x86-64 and without rustup's targets.
# On those systems themselves, plain cargo does it all. It needs micromamba, and root to install.
#
# Usage: scripts/cross.sh check | windows | arm | wasm | all
set -euo pipefail
cd "$(dirname "$0")/.."

work=$PWD/target/cross
export CARGO_TARGET_DIR=$work
windows=x86_64-pc-windows-msvc
arm=aarch64-unknown-linux-gnu
wasm=wasm32-unknown-unknown

install() {
    dpkg --status "$@" &>/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
}

# A standard library works only with the very compiler that built it.
use_conda_rust() {
    [[ -x $work/rust/bin/rustc ]] || micromamba create --yes --quiet --prefix "$work/rust" --channel conda-forge --no-deps \
        rust=1.96.0 rust-std-{x86_64-unknown-linux-gnu,$windows,aarch64-apple-darwin,$wasm}=1.96.0
    export RUSTC=$work/rust/bin/rustc
}

same_bench() {
    "$@" bench | tr -d '\r' | tee -a /dev/stderr | awk 'END { print $1 }' | diff assets/bench.nodes -
}

same_perft() {
    "$@" perft 5 | grep 4865609
}

# WebAssembly is built too, for the tests of its package.
check() {
    use_conda_rust
    cargo check --locked --target $windows --target aarch64-apple-darwin
    rm -rf target/dev-dist
    scripts/package.py $wasm --dev
}

# Microsoft's libraries are not here, so mingw-w64's lists of imports and a start-up object stand in.
make_windows_libraries() {
    local libraries=$1 name
    mkdir -p "$libraries"
    for name in advapi32 bcrypt credui dbghelp gdi32 kernel32 ntdll ole32 secur32 shell32 synchronization user32 userenv ws2_32; do
        cp "/usr/x86_64-w64-mingw32/lib/lib$name.a" "$libraries/$name.lib"
    done
    x86_64-w64-mingw32-gcc -O2 -fno-builtin -c -o "$libraries/start.o" -x c - <<'END'
#include <windows.h>
int _fltused = 1;
ULONG _tls_index;
void *type_info_methods[2] __asm__("\"??_7type_info@@6B@\"");
__attribute__((section(".tls"))) char tls_start = 0;
__attribute__((section(".tls$ZZZ"))) char tls_end = 0;
__attribute__((section(".CRT$XLA"))) const PIMAGE_TLS_CALLBACK first_callback = 0;
__attribute__((section(".CRT$XLZ"))) const PIMAGE_TLS_CALLBACK last_callback = 0;
const IMAGE_TLS_DIRECTORY _tls_used = {(ULONG_PTR)&tls_start, (ULONG_PTR)&tls_end, (ULONG_PTR)&_tls_index, (ULONG_PTR)(&first_callback + 1)};
int main(int, char **);
void mainCRTStartup(void) { ExitProcess(main(0, 0)); }
END
    printf '%s\n' 'LIBRARY ucrtbase.dll' EXPORTS __CxxFrameHandler3 _CxxThrowException _errno memchr memcmp memcpy memmove memset strerror strlen wcslen \
        ceil ceilf cos cosf exp expf exp2 floor floorf fma fmaf fmod fmodf log logf log2 log10 pow powf rint round roundf sin trunc truncf >"$libraries/ucrt.def"
    printf '%s\n' 'LIBRARY ntdll.dll' EXPORTS __chkstk >"$libraries/stack.def"
    for name in ucrt stack; do
        "$lld" -flavor link -lib -machine:x64 -def:"$libraries/$name.def" -out:"$libraries/$name.lib"
    done
    "$lld" -flavor link -lib -out:"$libraries/libcmt.lib" "$libraries"/{start.o,ucrt.lib,stack.lib}
    # The libc crate names this library but nothing calls into it, so any library will do.
    cp "$libraries"/{stack,legacy_stdio_definitions}.lib
}

# Wine 8 lacks this library, which Windows 10 has.
add_random_to_wine() {
    x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) { return RtlGenRandom(bytes, length); }
END
}

run_windows() {
    install wine wine64 gcc-mingw-w64-x86-64-win32
    use_conda_rust
    local lld=$work/rust/lib/rustlib/x86_64-unknown-linux-gnu/bin/rust-lld program=$work/$windows/release/tabiya.exe
    make_windows_libraries "$work/windows-libraries"
    LIB=$work/windows-libraries CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$lld scripts/package.py $windows
    export WINEPREFIX=$work/wine WINEDEBUG=-all
    wine wineboot --init
    add_random_to_wine
    same_bench wine "$program"
    same_perft wine "$program"
    local folder="$work/Échecs à deux" && mkdir -p "$folder" && cp "$program" "$folder/"
    (cd "$work" && rm -f "$folder/partie è.pgn" &&
        wine "$program" match '"Échecs à deux/tabiya.exe"' random --games 2 --nodes 2000 --pgn "Échecs à deux/partie è.pgn" &&
        wine "$program" pgn "Échecs à deux/partie è.pgn")
}

run_arm() {
    dpkg --add-architecture arm64
    install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross rustc-web libstd-rust-web-dev:arm64
    RUSTC=/usr/bin/rustc CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc scripts/package.py $arm
    local program=(env TABIYA_CPU=neon qemu-aarch64 "$work/$arm/release/tabiya")
    same_bench "${program[@]}"
    same_perft "${program[@]}"
}

run_wasm() {
    install chromium
    use_conda_rust
    local package
    package=$(scripts/package.py $wasm | grep '\.tgz$')
    npm ci --prefix tests/browser --no-audit --no-fund --ignore-scripts
    tests/browser/wasm/run.sh "$package"
}

case ${1-} in
check) check ;;
windows | arm | wasm) "run_$1" ;;
all) for system in windows arm wasm; do scripts/cross.sh $system; done ;;
*) echo "usage: $0 check | windows | arm | wasm | all" >&2 && exit 2 ;;
esac
