note: Text in a time cell.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,30,31
    a.wav,abc,41
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
official:
  status: crash
  error: {type: ValueError, message: "could not convert string to float: 'abc'"}
