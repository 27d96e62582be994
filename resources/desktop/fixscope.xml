<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fixscope-session">
    <comment>Fixscope session</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.fixscope"/>
  </mime-type>
  <mime-type type="application/x-spirv">
    <comment>SPIR-V module</comment>
    <magic><match type="little32" offset="0" value="0x07230203"/></magic>
    <glob pattern="*.spv"/>
  </mime-type>
  <mime-type type="text/x-spirv-assembly">
    <comment>SPIR-V assembly</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.spvasm"/>
  </mime-type>
  <mime-type type="text/x-hlo">
    <comment>XLA HLO module</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.hlo"/>
  </mime-type>
  <mime-type type="text/x-mlir">
    <comment>MLIR module</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="text/x-llvm-ir">
    <comment>LLVM IR module</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ll"/>
  </mime-type>
  <mime-type type="text/x-bril">
    <comment>Bril program</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.bril"/>
  </mime-type>
</mime-info>
