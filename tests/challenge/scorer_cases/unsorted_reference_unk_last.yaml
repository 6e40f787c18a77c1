note: An early UNK appended at the end of the file shifts the cutoff back to shot four.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,30,31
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
    a.wav,0.2,0.4,UNK
official:
  status: ok
  per_file:
    a.wav: {TP: 3, FP: 0, FN: 1, precision: 1.0, recall: 0.75, f-measure: 0.8571428571428571}
  per_subset:
    A: {TP: 3, FP: 0, FN: 1, precision: 1.0, recall: 0.75, f-measure: 0.8571428571428571}
  overall: {precision: 1.0, recall: 0.75, fmeasure (percentage): 85.714}
