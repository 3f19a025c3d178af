#' Genotypes from a PLINK fileset
#'
#' Opens a PLINK 1 fileset as a matrix of people by variants, which counts the first
#' allele of the `.bim`. Every function takes it as data. The calls stay in the file, at
#' two bits each, so it may be larger than memory, and a subset copies none of them.
#'
#' @details
#' Genotypes default to `scale. = "binomial"`, `missing = "mean"` and `constant = "drop"`,
#' as for plink2's `--pca meanimpute`. Every variant in use counts as diploid: choose the
#' autosomes, and prune for linkage, by a subset.
#'
#' [predict()][predict.loadstone] finds the fit's variants in another fileset by their ids, and
#' turns round those whose alleles are swapped. Other alleles are an error. Both filesets must
#' be on the same strand: for A/T and C/G variants, a change of strand looks like a swap.
#'
#' The `.bed` is mapped into memory during each call, and must not be rewritten meanwhile.
#' Its path is kept, so a saved object works as long as the file stays there.
#'
#' @param prefix A string: the path of the `.bed`, `.bim` and `.fam`, with or without `.bed`.
#' @return A list of class `"loadstone_genotypes"` with methods for [dim()], [dimnames()],
#'   `[i, j]` and [as.matrix()], and two data frames that follow a subset:
#' * `people`: `family`, `id`, `father`, `mother`, `sex` and `phenotype`. Rows are named by
#'   `id` or, if that is not unique, by `family` and `id`.
#' * `variants`: `chromosome`, `id`, `centimorgans`, `position`, `allele1` and `allele2`.
#' @examples
#' genotypes <- pca_genotypes(system.file("extdata", "simulated.bed", package = "loadstone"))
#' genotypes
#' as.matrix(genotypes[1:3, 1:5])
#'
#' fit <- pca_top(genotypes[-(1:3), genotypes$variants$chromosome != "X"], 2)
#' predict(fit, genotypes[1:3, ], adjust = TRUE)
#' @export
pca_genotypes <- function(prefix) {
  if (!rlang::is_string(prefix)) {
    fail_argument(prefix, "prefix", "the path of a PLINK fileset")
  }
  stem <- if (file.exists(paste0(prefix, ".bed"))) prefix else sub("\\.(bed|bim|fam)$", "", prefix)
  paths <- paste0(stem, c(".bed", ".bim", ".fam"))
  for (path in paths[!utils::file_test("-f", paths)]) {
    fail(
      "value",
      "There is no file {.file {path}}.",
      i = if (file.exists(paste0(stem, ".pgen"))) "Convert PLINK 2 files with {.code --make-bed}."
    )
  }
  variants <- read_plink_table(
    paths[2L],
    list(chromosome = "", id = "", centimorgans = 0, position = 0, allele1 = "", allele2 = "")
  )
  people <- read_plink_table(
    paths[3L],
    list(family = "", id = "", father = "", mother = "", sex = "", phenotype = "")
  )
  coded <- c("sex", "phenotype")
  people[coded] <- lapply(people[coded], function(x) {
    if (all(validEnc(x))) utils::type.convert(x, as.is = TRUE) else x
  })
  file <- list(path = normalizePath(paths[1L]), people = nrow(people), variants = nrow(variants))
  structure(
    list(
      people = people,
      variants = variants,
      file = check_padding(check_bed(file)),
      row_names = paste0(if (anyDuplicated(people$id)) paste0(people$family, "_"), people$id),
      rows = NULL,
      columns = NULL
    ),
    class = "loadstone_genotypes"
  )
}

read_plink_table <- function(path, columns) {
  read <- tryCatch(
    scan(path, columns, quote = "", na.strings = character(), multi.line = FALSE, quiet = TRUE),
    warning = identity,
    error = identity
  )
  failed <- inherits(read, "condition")
  if (failed || length(read$id) == 0L) {
    fail(
      "value",
      "{.file {path}} is not a table of six columns: {.field {names(columns)}}.",
      x = if (failed) "{encodeString(conditionMessage(read))}" else "It is empty."
    )
  }
  list2DF(read)
}

check_bed <- function(file) {
  path <- file$path
  if (file.access(path, 4L) != 0L) {
    fail("value", "Cannot read {.file {path}}: it is gone, or closed to this user.")
  }
  header <- readBin(path, "raw", 3L)
  if (length(header) < 3L || any(header[1:2] != c(0x6c, 0x1b)) || header[3L] > 1L) {
    fail("value", "{.file {path}} does not start as a PLINK 1 .bed file does.")
  }
  if (header[3L] == 0L) {
    fail(
      "value",
      "{.file {path}} is in person-major order.",
      i = "Rewrite it in variant-major order with plink's {.code --make-bed}."
    )
  }
  size <- file.size(path)
  expected <- 3 + ceiling(file$people / 4) * file$variants
  if (size != expected) {
    fail(
      "value",
      "{.file {path}} has {label(size)} bytes, but the {file$people} people of its .fam and the
       {file$variants} variants of its .bim take {label(expected)}.",
      i = "{if (size < expected) 'It was cut short, or the' else 'The'} three files do not belong
           together."
    )
  }
  file
}

# The size of a .bed gives its people only to within four. Unused calls are zero bits, or in some
# tools' files all alike, so calls that vary there are those of a person whom the .fam lacks.
check_padding <- function(file) {
  used <- file$people %% 4L
  if (used == 0L) {
    return(file)
  }
  width <- ceiling(file$people / 4)
  lines <- min(file$variants, 200L)
  last_bytes <- readBin(file$path, "raw", 3 + width * lines)[3 + width * seq_len(lines)]
  if (length(unique(rawShift(last_bytes, -2L * used))) > 1L) {
    fail("value", "{.file {file$path}} has more people than the {file$people} of its .fam.")
  }
  file
}

#' @export
dim.loadstone_genotypes <- function(x) c(nrow(x$people), nrow(x$variants))

#' @export
dimnames.loadstone_genotypes <- function(x) list(x$row_names, x$variants$id)

#' @export
`[.loadstone_genotypes` <- function(x, i, j, ..., drop = FALSE) {
  if (nargs() != 4L - missing(drop)) {
    fail("argument", "Genotypes take two subscripts: {.code [people, variants]}.")
  }
  if (!missing(i)) {
    i <- subscript_positions(i, x$row_names, "i", "person")
    x$rows <- if (is.null(x$rows)) i else x$rows[i]
    x$row_names <- x$row_names[i]
    x$people <- list2DF(lapply(x$people, `[`, i))
  }
  if (!missing(j)) {
    j <- subscript_positions(j, x$variants$id, "j", "variant")
    x$columns <- if (is.null(x$columns)) j else x$columns[j]
    x$variants <- list2DF(lapply(x$variants, `[`, j))
  }
  x
}

subscript_positions <- function(index, names, arg, what) {
  count <- length(names)
  if (is.character(index) || is.factor(index)) {
    wanted <- unique(as.character(index))
    match_variables(wanted, 0L, names, count, "x", what)[match(as.character(index), wanted)]
  } else if (is_index(index, count) ||
    (is.logical(index) && length(index) %in% c(1L, count) && !anyNA(index))) {
    seq_len(count)[index]
  } else {
    expected <- paste("names, positions from 1 to", count, "or a flag for each", what)
    fail_argument(index, arg, expected)
  }
}

#' @export
as.matrix.loadstone_genotypes <- function(x, ...) {
  if (ncol(x) == 0L) {
    return(matrix(0L, nrow(x), 0L, dimnames = dimnames(x)))
  }
  `storage.mode<-`(table_matrix(as_table(x)), "integer")
}

#' @export
print.loadstone_genotypes <- function(x, ...) {
  cat("Genotypes of", nrow(x), "people at", ncol(x), "variants, from", basename(x$file$path), "\n")
  invisible(x)
}

#' @export
as_storage.loadstone_genotypes <- function(x, arg, ...) {
  file <- check_bed(x$file)
  file$path <- if (.Platform$OS.type == "windows") enc2utf8(file$path) else enc2native(file$path)
  table <- new_table("genotypes", file, dim(x), dimnames(x), arg)
  table[c("rows", "columns")] <- list(x$rows, x$columns)
  table$defaults <- list(
    observations = "rows",
    scale. = "binomial",
    missing = "mean",
    constant = "drop"
  )
  table$coding <- function(table) {
    if (!table$transposed) allele_pairs(x, table$columns %||% seq_len(ncol(x)))
  }
  table$recode <- match_alleles
  table
}

# The two alleles of the variants on some lines of the file.
allele_pairs <- function(x, lines) {
  at <- if (is.null(x$columns)) lines else match(lines, x$columns)
  cbind(x$variants$allele1[at], x$variants$allele2[at])
}

# Makes a table count the first of the `wanted` alleles. PLINK writes "0" or "." for an
# allele that it has not seen, which then agrees with any.
match_alleles <- function(table, wanted) {
  have <- table$coding(table)
  if (is.null(have) || identical(have, wanted)) {
    return(table)
  }
  agreement <- function(have) {
    same <- have == wanted
    unseen <- have %in% c("0", ".") | wanted %in% c("0", ".")
    ifelse(rowSums(same | unseen) == 2L, rowSums(same & !unseen), -1L)
  }
  straight <- agreement(have)
  swapped <- agreement(have[, 2:1, drop = FALSE])
  odd <- which(pmax(straight, swapped) < 0L)
  if (length(odd) > 0L) {
    fail(
      "value",
      "{length(odd)} variant{?s} of {.arg {table$arg}} {?has/have} other alleles than in the fit:
       {list_some(label(odd, table$names))}.",
      x = "The first has {quoted(have[odd[1L], ])} for {quoted(wanted[odd[1L], ])}.",
      i = "Bring them to the fit's strand, or leave them out and use {.code absent = \"mean\"}."
    )
  }
  table$genotypes$swapped <- (table$columns %||% seq_len(table$p))[swapped > straight]
  table
}

# Calls are often held a byte each.
#' @export
as_storage.raw <- function(x, arg, ...) {
  if (!is.matrix(x) || is.object(x)) {
    return(NextMethod())
  }
  new_table("bytes", x, dim(x), dimnames(x), arg)
}
