//! Where code depends on the platform, it is read as on x86-64 Linux.

const OTHER_SYSTEMS: &str = "aix android bsd cygwin darwin dragonfly freebsd fuchsia haiku hurd illumos ios js mac macos \
    netbsd openbsd os390 osx qnx plan9 solaris sunos wasip1 win win32 win64 windows zos";
const OTHER_PROCESSORS: &str = "386 aarch64 alpha arc arm arm64 csky hexagon ia64 loong64 loongarch m68k \
    microblaze mips mips64 mips64le mipsle nios2 openrisc parisc powerpc ppc ppc64 ppc64le riscv riscv64 s390 \
    s390x sh sparc sparc64 um wasm xtensa";

pub fn is_other_platform(word: &str) -> bool {
    [OTHER_SYSTEMS, OTHER_PROCESSORS].iter().flat_map(|words| words.split(' ')).any(|other| other == word)
}

/// Whether a path names a platform that is neither this one nor named by `from` too.
pub fn is_for_other_platform(path: &str, from: &str) -> bool {
    let words = |path| str::split(path, ['/', '_', '-', '.']);
    words(path).any(|word| is_other_platform(word) && !words(from).any(|own| own == word))
}
