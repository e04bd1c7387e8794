#pragma once

// The lines between Tagscope and a user's program.

#include "context/window.h"

namespace tagscope {

/// The line that asks a program to tag a window. It numbers the window by its first target sentence, from 1.
std::string requestFor(const Text& text, const Window& window, Task task);

struct WindowAnswer {
  Prediction prediction;  ///< Of the window's targets, with the answer's cost and flaws.
  /// Why the line is not of the protocol at all, such as "is not valid JSON". It then found nothing.
  std::string fault;
};

/// Throws an InputError if the line is for another window, or reports an error. Mentions that the text lacks become
/// wrong spans if they are to be `scored`, and are otherwise left out.
WindowAnswer readAnswer(std::string_view line, const Text& text, const Window& window, Task task, bool scored);

}  // namespace tagscope
