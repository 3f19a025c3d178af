# An environment in which `expr` finds the functions and constants that it finds
# in `env`, but no data: a formula's own would carry them into every saved fit.
# The names in `columns` are left out.
slim_environment <- function(expr, env, columns) {
  top <- topenv(env)
  slim <- new.env(parent = top)
  seen <- columns
  wanted <- setdiff(all.names(expr), seen)
  while (length(wanted) > 0L) {
    name <- wanted[1L]
    seen <- c(seen, name)
    home <- local_home(name, env, top)
    if (!is.null(home)) {
      value <- home[[name]]
      # A helper defined beside the formula would bring the same data along.
      if (is.function(value) && identical(environment(value), home)) {
        wanted <- c(wanted, setdiff(all.names(body(value)), names(formals(value))))
        environment(value) <- slim
      }
      slim[[name]] <- value
    }
    wanted <- setdiff(wanted, seen)
  }
  slim
}

# The environment between `env` and `top` that defines a name.
local_home <- function(name, env, top) {
  while (!identical(env, top) && !identical(env, emptyenv())) {
    if (exists(name, env, inherits = FALSE)) {
      return(env)
    }
    env <- parent.env(env)
  }
  NULL
}

# A call as it was typed. do.call() puts whole objects in place of their names.
slim_call <- function(call, name = NULL) {
  if (!is.null(name)) {
    call[[1L]] <- as.name(name)
  }
  for (i in seq_along(call)[-1L]) {
    if (inherits(call[[i]], "formula")) {
      call[[i]] <- as.call(as.list(call[[i]]))
    } else if (is_bulky(call[[i]])) {
      call[[i]] <- as.name(paste0("<", class(call[[i]])[1L], ">"))
    }
  }
  call
}

is_bulky <- function(x) !is.language(x) && (isS4(x) || is.recursive(x) || length(x) > 1L)
