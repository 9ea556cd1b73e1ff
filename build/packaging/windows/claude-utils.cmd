@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\claude-utils.exe" "%~dp0..\app.asar\dist\app\cli.cjs" %*
exit /b %errorlevel%
