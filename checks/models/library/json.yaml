# nlohmann's JSON is too costly to read. Its calls give unknown values, and
# value(key, default) remembers the default, as any such look-up does.
sealed: [nlohmann]
models:
  - calls: [nlohmann::basic_json::parse]
    do: use(arg0); if (argc() > 2 && certainly(arg2 == 1) && unknown()) throw; result = unknown(arg0)
