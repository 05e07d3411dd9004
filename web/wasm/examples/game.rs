//! The module in the page. It answers only the game, so the linker leaves the other puzzles out.

#![no_main]

#[unsafe(no_mangle)]
unsafe extern "C" fn answer(text: *mut u8, length: usize) -> bool {
    // SAFETY: the worker passes each text that it has reserved, once.
    unsafe { pegplan_wasm::answer_by(pegplan::reply_to_game, text, length) }
}
