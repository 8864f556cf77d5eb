//! Ends the program with a message and exit code 3 when memory runs out, instead of aborting.
//!
//! Jobs whose memory needs are known are rejected in advance. This allocator handles the other
//! cases, such as a SAT solver that keeps learning clauses. Files are written whole or not at all,
//! so ending at any point loses nothing.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use nix::libc;

struct SystemOrExit;

#[global_allocator]
static ALLOCATOR: SystemOrExit = SystemOrExit;

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    const MESSAGE: &str =
        "queens: out of memory; use a smaller problem or fewer threads, or allow more memory\n";
    if block.is_null() {
        // SAFETY: the pointer and the length are those of `MESSAGE`, and neither call allocates.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(3);
        }
    }
    block
}

// SAFETY: every block comes from `System` and goes back to it, with the caller's layout.
unsafe impl GlobalAlloc for SystemOrExit {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
