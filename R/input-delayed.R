# A DelayedMatrix is read in blocks of the size that DelayedArray is set to.
#' @export
as_storage.DelayedMatrix <- function(x, arg, ...) {
  type <- DelayedArray::type(x)
  if (!type %in% c("double", "integer", "logical", "raw")) {
    fail("type", "{.arg {arg}} must hold numbers, not values of type {type}.")
  }
  table <- new_table("delayed", x, dim(x), dimnames(x), arg)
  table$settle <- settle_delayed
  table
}

# Only the chosen variables are read. If they make one block, that stands for the whole.
settle_delayed <- function(table) {
  x <- table$delayed
  chosen <- table$columns
  if (!is.null(chosen)) {
    x <- if (table$transposed) x[chosen, , drop = FALSE] else x[, chosen, drop = FALSE]
  }
  layout <- block_layout(x)
  table[c("columns", "settle")] <- list(NULL)
  table$delayed <- layout
  table$delayed$read <- block_reader(x, layout$shape, table$arg)
  if (identical(layout$shape, dim(x)) && all(dim(x) > 0L)) {
    content <- c("kind", "blocks", "height", "sparse", "bytes")
    table[content] <- table$delayed$read(1L)[content]
    table$delayed <- NULL
  }
  table
}

# Blocks span the short side, so that one pass gives its cross-product, unless the
# matrix's own chunks run the other way. Where they can, they hold whole chunks.
block_layout <- function(x) {
  cells <- DelayedArray::getAutoBlockLength("double")
  dims <- dim(x)
  chunk <- pmax(DelayedArray::chunkdim(x) %||% c(1L, 1L), 1L)
  spans <- as.double(chunk) * pmax(rev(dims), 1L)
  cut <- which.max(dims)
  if (spans[cut] > max(2 * cells, 4 * spans[-cut])) {
    cut <- 3L - cut
  }
  step <- if (spans[cut] <= 2 * cells) {
    chunk[cut] * max(cells %/% spans[cut], 1)
  } else {
    ceiling(chunk[cut] / ceiling(spans[cut] / cells))
  }
  list(
    dim = dims,
    cut = cut,
    shape = replace(dims, cut, as.integer(min(step, dims[cut]))),
    budget = 8 * cells
  )
}

# A function from the number of a block to its table. The core calls it, so the user's
# call is noted now.
block_reader <- function(x, shape, arg) {
  call <- user_call()
  grid <- DelayedArray::RegularArrayGrid(dim(x), shape)
  read <- function(number) {
    block <- DelayedArray::read_block(x, grid[[as.integer(number)]], as.sparse = NA)
    as_storage(if (is.matrix(block)) block else methods::as(block, "CsparseMatrix"), arg)
  }
  function(number) {
    tryCatch(read(number), error = function(error) {
      cli::cli_abort(
        "Cannot read block {number} of {length(grid)} of {.arg {arg}}.",
        class = c("loadstone_error_value", "loadstone_error"),
        parent = error,
        call = call
      )
    })
  }
}
