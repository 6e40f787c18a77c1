note: Completely empty file.
files:
  predictions.csv: ""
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
  error: {type: EmptyDataError, message: No columns to parse from file}
