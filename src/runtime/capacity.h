#pragma once

namespace loadstone {

// Fails at once if so many doubles are more than the machine's memory. Left to the
// allocator, that would show only after the work, or as a killed process.
void require_memory(double count);

}  // namespace loadstone
