# R's side of benchmarks/modelling.py. Arguments: the work, a CSV whose last column is y, and the work's own.
# Prints the median seconds of a run, then any numbers that Python compares, one vector a line.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[2], stringsAsFactors = TRUE, na.strings = "")
suppressMessages(library(glmnet))

seconds <- function(work, budget = 1) {
  times <- c()
  while (sum(times) < budget) times <- c(times, system.time(work(), gcFirst = FALSE)[["elapsed"]])
  median(times)
}
show <- function(values) cat(format(values, digits = 15), "\n")
folds_of <- function(rows) (seq_len(rows) - 1) %% 10 + 1
terms_of <- function(table) model.matrix(y ~ ., table)[, -1]

tuning <- function(mixing, strengths) {
  x <- terms_of(table)
  strengths <- as.numeric(strsplit(strengths, ",")[[1]])
  tune <- function(...) {
    cv.glmnet(x, table$y, family = "binomial", alpha = as.numeric(mixing), lambda = strengths,
              foldid = folds_of(nrow(x)), ...)
  }
  curve <- NULL
  show(seconds(function() curve <<- tune()$cvm))
  show(curve)
  show(tune(thresh = 1e-11, maxit = 1e7)$cvm)
}

imputed <- function(table, imputations) {
  mice::complete(mice::mice(table, m = imputations, maxit = 10, method = "pmm", printFlag = FALSE), "all")
}

imputation <- function(imputations) {
  imputed(table[1:200, ], 1)
  show(seconds(function() {
    copies <- imputed(table, as.integer(imputations))
    lapply(copies, function(copy) glm.fit(cbind(1, terms_of(copy)), copy$y, family = binomial()))
  }))
}

bootstrap <- function(imputations, resamples) {
  imputations <- as.integer(imputations)
  original <- do.call(rbind, imputed(table, imputations))
  original_terms <- terms_of(original)
  auc <- function(logits, y) (mean(rank(logits)[y == 1]) - (sum(y) + 1) / 2) / sum(y == 0)
  show(seconds(function() {
    replicate(as.integer(resamples), {
      drawn <- sample(nrow(table), replace = TRUE)
      stacked <- do.call(rbind, imputed(table[drawn, ], imputations))
      x <- terms_of(stacked)
      tuned <- cv.glmnet(x, stacked$y, family = "binomial", foldid = rep(folds_of(nrow(table))[drawn], imputations))
      auc(predict(tuned, x, s = "lambda.min"), stacked$y) -
        auc(predict(tuned, original_terms, s = "lambda.min"), original$y)
    })
  }))
}

set.seed(1)
do.call(arguments[1], as.list(arguments[-(1:2)]))
