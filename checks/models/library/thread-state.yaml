# What C libraries keep for each thread, with no variable to show it.
models:
  # A new thread starts with its creator's rounding mode. Plain arithmetic does not count as a read.
  - define: rounding()
    do: static rounding_mode {} return &per_thread(rounding_mode, "copied")
  - calls: [fesetround]
    do: "*rounding() = arg0; return 0"
  - calls: [fegetround]
    do: return *rounding()
  - calls: ["{std::,}{nearbyint,rint,lrint,llrint}{,f,l}"]
    do: consult(*rounding()); return unknown(arg0)

  - define: cuda_device()
    do: static current_device {} return &per_thread(current_device)
  - calls: ["{cuda,hip}SetDevice"]
    do: "*cuda_device() = arg0; return 0"
  - calls: ["{cuda,hip}GetDevice"]
    do: "*arg0 = *cuda_device(); return 0"
  - calls: ["{cuda,hip}{Malloc,MallocPitch,MallocArray,MemGetInfo,StreamCreate*,EventCreate*}", "{cublas,cudnn}Create{,_v2}"]
    do: consult(*cuda_device()); *arg0 = unknown()
  - calls: ["{cuda,hip}{LaunchKernel,DeviceSynchronize,DeviceReset}"]
    do: consult(*cuda_device())

  # SSL_get_error takes whatever is in the queue for the last call's. A failure of the protocol, 1, leaves errors there.
  - define: openssl_errors()
    do: static error_queue {} return &per_thread(error_queue)
  - calls: [SSL_get_error]
    do: use(*openssl_errors()); let code = unknown(); if (code == 1) *openssl_errors() = 1; return code
  - calls: ["ERR_{put,set}_error"]
    do: "*openssl_errors() = 1"
  - calls: ["ERR_peek_{,last_}error*"]
    do: use(*openssl_errors())
  - calls: [ERR_clear_error, "ERR_get_error*", "ERR_print_errors*"]
    do: "*openssl_errors() = 0"
