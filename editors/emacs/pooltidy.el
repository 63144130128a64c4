;;; pooltidy.el --- Run `pooltidy lsp' under lsp-mode  -*- lexical-binding: t -*-

;;; Commentary:

;; Registers pooltidy as an add-on, so that it runs beside clangd.

;;; Code:

(require 'lsp-mode)

(lsp-register-client
 (make-lsp-client :server-id 'pooltidy
                  :new-connection (lsp-stdio-connection '("pooltidy" "lsp"))
                  :activation-fn (lsp-activate-on "c" "cpp")
                  :add-on? t))

(provide 'pooltidy)
;;; pooltidy.el ends here
