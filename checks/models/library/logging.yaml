# The diagnostic contexts of spdlog and log4cxx, which writing a log line reads.
sealed: [fmt, log4cxx]
unless_built: ["spdlog::{,logger::}{log,trace,debug,info,warn,error,critical}"]
models:
  - define: mdc_remove(&map, key)
    do: let found = find(map, key); if (found) { *found = 0; found->second = 0; }
  - define: spdlog_mdc()
    do: thread_local mdc { clear(mdc); } return &mdc
  - calls: [spdlog::mdc::put]
    do: entry(*spdlog_mdc(), arg0)->second = arg1
  - calls: [spdlog::mdc::get]
    do: 'let found = find(*spdlog_mdc(), arg0); return found ? found->second : 0'
  - calls: [spdlog::mdc::remove]
    do: mdc_remove(*spdlog_mdc(), arg0)
  - calls: [spdlog::mdc::clear]
    do: clear(*spdlog_mdc())
  - calls: [spdlog::mdc::get_context]
    do: return *spdlog_mdc()
  - calls: ["spdlog::{,logger::}{log,trace,debug,info,warn,error,critical}"]
    do: 'consult(*spdlog_mdc()); for (each : arguments) use(each)'

  - define: log4cxx_mdc()
    do: thread_local MDC { clear(MDC); } return &MDC
  - calls: ["log4cxx::MDC::put{,LS}"]
    do: entry(*log4cxx_mdc(), arg0)->second = arg1
  - calls: [log4cxx::MDC::get]
    do: 'let found = find(*log4cxx_mdc(), arg0); let value = found ? found->second : 0; if (argc() == 1) return value; arg1 = value; return found != 0'
  - calls: [log4cxx::MDC::remove]
    do: mdc_remove(*log4cxx_mdc(), arg0)
  - calls: [log4cxx::MDC::clear]
    do: clear(*log4cxx_mdc())
  - calls: ["log4cxx::MDC::(construct)"]
    do: this = arg0; entry(*log4cxx_mdc(), arg0)->second = arg1
  - calls: ["log4cxx::MDC::(destroy)"]
    do: mdc_remove(*log4cxx_mdc(), this)

  - define: log4cxx_ndc()
    do: thread_local NDC { clear(NDC); } return &NDC
  - calls: ["log4cxx::NDC::{push,pushLS,(construct)}"]
    do: push_back(*log4cxx_ndc(), clone(arg0))
  - calls: ["log4cxx::NDC::{pop,(destroy)}"]
    do: pop_back(*log4cxx_ndc())
  - calls: ["log4cxx::NDC::{clear,remove,inherit}"]
    do: clear(*log4cxx_ndc())
  - calls: ["log4cxx::NDC::{get,peek}"]
    do: use(*log4cxx_ndc())
  - calls: ["log4cxx::Logger::{forcedLog,forcedLogLS,log,trace,debug,info,warn,error,fatal}", "log4cxx::Logger::add{,Trace,Debug,Info,Warn,Error,Fatal}Event"]
    do: consult(*log4cxx_mdc()); consult(*log4cxx_ndc()); use(arg0); use(arg1)
