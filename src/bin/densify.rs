//! The `densify` command. Its code is in `src/command`, inside the library, whose private items it uses.

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    dirichlet_densifier::run_command()
}
